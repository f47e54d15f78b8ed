// Reads the project's own files, for the tests of its shape.

import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { root } from "../../scripts/support/paths.ts";

/** The text of each matching file, by its path within the folder. */
export function filesIn(folder, pattern) {
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => pattern.test(path) && !/(^|\/)(generated|fixtures)\//.test(path))
    .map((path) => [path, readFileSync(join(root, folder, path), "utf8")]);
}

/** The same for several folders, by the path from the top of the checkout. */
export const sources = (folders, pattern) =>
  folders.flatMap((folder) =>
    filesIn(folder, pattern).map(([path, text]) => [`${folder}/${path}`, text]),
  );
