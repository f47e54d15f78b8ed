// Moving to a new profile with a backup, and what must and must not come along.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Retrace } from "../../scripts/support/retrace.ts";
import { launch, until } from "../support/browser.mjs";
import { browsing, captured } from "../support/capture.mjs";
import { button } from "../support/library.mjs";
import { chatgpt, download, file, importFiles } from "../support/transfer.mjs";

const GUIDE = "https://www.chase.com/guides/mortgages";
const MAIL = "https://mail.google.com/mail/help";
const CHAT = "https://chatgpt.com/c/0b9c-forgotten";
const exported = file("conversations.json", [
  chatgpt("0b9c-forgotten", "Walrus", "Why?", "Tusks."),
]);

const old = await launch();
await old.onboard({ pages: true });
const { visit, configure } = browsing(old);
let backup;

test("settings that delete or widen capture are not handed to the browser's sync", async (t) => {
  await configure({ maxAgeDays: 36500, followDeletions: false, embeddingPaused: true });
  assert.deepEqual(await old.control.evaluate(() => chrome.storage.sync.get(null)), {
    embeddingPaused: true,
  });

  for (const pattern of ["chase.com", "mail.google.com"]) {
    await old.request("setRule", { pattern, level: "allow" });
  }
  await old.request("setRule", { pattern: "diary.test", level: "nothing" });
  for (const url of [GUIDE, MAIL]) {
    await visit(t, url, "<title>A guide</title><p>How an amortising loan works.</p>");
    await captured(old, url, "amortising");
  }
  const page = await old.open("app.html#import");
  await importFiles(old, page, exported);
  assert.deepEqual(await old.request("forget", { url: CHAT }), { forgotten: 1 });
  await page.goto(old.url("app.html#settings/backup"));
  backup = file("backup.json", (await download(page, button(page, "Download a backup"))).bytes);
});

test("a restore after Start brings back loosened rules, their pages and what was forgotten", async (t) => {
  const rules = await old.request("rules");
  await old.quit();
  const fresh = await Retrace.launch();
  t.after(() => fresh.close());
  const get = (url) => fresh.request("get", { url });
  const later = "https://www.chase.com/guides/savings";
  await fresh.control.evaluate(
    async (urls) => {
      await chrome.storage.sync.set({ maxAgeDays: 1 });
      for (const url of urls) await chrome.history.addUrl({ url });
    },
    ["https://diary.test/monday", later],
  );
  await fresh.onboard({ history: true });
  await until(() => get("https://diary.test/monday"), "the history copy");

  const page = await fresh.open("app.html#import");
  await importFiles(fresh, page, backup);
  assert.deepEqual(await fresh.request("rules"), rules);
  for (const url of [GUIDE, MAIL]) assert.match((await get(url)).text, /amortising/);
  assert.equal(await get("https://diary.test/monday"), null);
  await until(() => get(later), "the history to be copied again under the restored rules");

  await importFiles(fresh, page, exported);
  assert.equal(await get(CHAT), null);
  assert.equal((await fresh.request("configure", { settings: {} })).maxAgeDays, null);
});
