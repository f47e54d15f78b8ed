// Saved pages of the real sites. What each must yield is read from the notes beside them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Retrace } from "../../scripts/support/retrace.ts";
import { outsideData } from "../support/browser.mjs";
import { captured, textOf } from "../support/capture.mjs";
import { STRICT_CSP } from "../support/chat-mock.mjs";
import { savedChats } from "../support/saved-chats.mjs";

const { path, skip } = outsideData("chats");

test("each saved chat page gives its turns and no labels, and its text when renamed", {
  skip,
  concurrency: 10,
}, async (t) => {
  const retrace = await Retrace.launch();
  t.after(() => retrace.close());
  await retrace.onboard({ chats: true });
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  const samples = savedChats(path);
  assert.ok(samples.length > 0);
  const checks = samples.map(({ file, html, url, roles, wanted, unwanted }) =>
    t.test(file, async () => {
      retrace.sites.serve(url, html, STRICT_CSP);
      const page = await retrace.open(url);
      const item = await captured(retrace, url, wanted.at(-1));
      await page.close();
      assert.equal(item.turns.map(({ role }) => role[0].toUpperCase()).join(""), roles);
      assert.ok(!item.notices.includes("partial"), "a whole chat is marked as partial");
      assert.ok(!item.notices.includes("layoutNotRecognised"), "a known layout is doubted");
      assert.doesNotMatch(item.title, /^$|ChatGPT:| - (ChatGPT|Claude)$/);
      for (const phrase of wanted) assert.ok(textOf(item).includes(phrase), `lacks "${phrase}"`);
      for (const phrase of unwanted) assert.ok(!textOf(item).includes(phrase), `has "${phrase}"`);
    }),
  );
  await Promise.all(checks);

  await retrace.request("eraseEverything");
  const changes = {
    "reply bodies":
      /data-(markdown-text-style|assistant-markdown|perf-reply-text)|(?<=class="([^"]* )?)(standard-markdown|markdown|font-claude-response)(?=[ "])|(?<=data-cds=")Prose/g,
    "every name": /(?<=\s)(data-[\w-]+|class|id)(?=[=\s>])|(?<=<\/?)[a-z]+(-[a-z]+)+/g,
  };
  const changed = Object.entries(changes).flatMap(([name, pattern], at) =>
    samples.map(({ file, html, url: usual, wanted }) => ({
      name: `${file}, with ${name} changed`,
      url: usual + at,
      html: html.replace(pattern, "$&-v2").replaceAll(usual.split("/").at(-1), `$&${at}`),
      wanted,
    })),
  );
  const changedChecks = changed.map(({ name, url, html, wanted }) =>
    t.test(name, async () => {
      retrace.sites.serve(url, html, STRICT_CSP);
      const page = await retrace.open(url);
      // A formula's source is known only by its markup.
      const words = wanted.filter((phrase) => !phrase.includes("^"));
      const item = await captured(retrace, url, (it) => words.every((w) => textOf(it).includes(w)));
      await page.close();
      assert.ok(item.notices.includes("layoutNotRecognised"));
    }),
  );
  await Promise.all(changedChecks);
});
