// Saved pages of the real chat sites. What each must yield is read from the notes beside them.

import { readFileSync } from "node:fs";
import { join } from "node:path";

export function savedChats(folder) {
  const sections = readFileSync(join(folder, "SOURCES.md"), "utf8").split("\n## ");
  return sections
    .filter((section) => section.includes("- Serve at:"))
    .map((section) => {
      const line = (label) => section.match(new RegExp(`- ${label}: (.*)`))[1];
      const phrases = (label) => [...line(label).matchAll(/`(.+?)`/g)].map((match) => match[1]);
      const file = section.split("\n")[0];
      return {
        file,
        html: readFileSync(join(folder, file), "utf8"),
        url: line("Serve at"),
        roles: line("Expect").match(/\((\w+)\)/)[1],
        wanted: phrases("Must find"),
        unwanted: phrases("Must not store"),
      };
    });
}
