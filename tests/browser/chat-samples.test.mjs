// Saved pages of the real sites. What each must yield is read from the notes beside them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Retrace } from "../../scripts/support/retrace.ts";
import { outsideData } from "../support/browser.mjs";
import { captured, textOf } from "../support/capture.mjs";
import { STRICT_CSP } from "../support/chat-mock.mjs";

const { path, skip } = outsideData("chats");

function samples() {
  const sections = readFileSync(join(path, "SOURCES.md"), "utf8").split("\n## ");
  return sections
    .filter((section) => section.includes("- Serve at:"))
    .map((section) => {
      const line = (label) => section.match(new RegExp(`- ${label}: (.*)`))[1];
      const phrases = (label) => [...line(label).matchAll(/`(.+?)`/g)].map((match) => match[1]);
      return {
        file: section.split("\n")[0],
        url: line("Serve at"),
        roles: line("Expect").match(/\((\w+)\)/)[1],
        wanted: phrases("Must find"),
        unwanted: phrases("Must not store"),
      };
    });
}

test("each saved chat page gives its turns and none of its labels", {
  skip,
  concurrency: 4,
}, async (t) => {
  const retrace = await Retrace.launch();
  t.after(() => retrace.close());
  await retrace.onboard({ chats: true });
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  assert.ok(samples().length > 0);
  const checks = samples().map(({ file, url, roles, wanted, unwanted }) =>
    t.test(file, async () => {
      retrace.sites.serve(url, readFileSync(join(path, file), "utf8"), STRICT_CSP);
      const page = await retrace.open(url);
      const item = await captured(retrace, url, wanted.at(-1));
      await page.close();
      assert.equal(item.turns.map(({ role }) => role[0].toUpperCase()).join(""), roles);
      assert.ok(!item.notices.includes("partial"), "a whole chat is marked as partial");
      assert.doesNotMatch(item.title, /^$|ChatGPT:| - (ChatGPT|Claude)$/);
      for (const phrase of wanted) assert.ok(textOf(item).includes(phrase), `lacks "${phrase}"`);
      for (const phrase of unwanted) assert.ok(!textOf(item).includes(phrase), `has "${phrase}"`);
    }),
  );
  await Promise.all(checks);
});
