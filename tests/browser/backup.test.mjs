// Exporting, and restoring a backup, through the screens.

import assert from "node:assert/strict";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { launch, until } from "../support/browser.mjs";
import { audit, button, choose as chooseFromMenu, search } from "../support/library.mjs";
import { download, everything, file, importFiles } from "../support/transfer.mjs";

const TRICKY = 'Set KEY="a\'b" in C:\\otters\n<img src=x> # then wave 🦦';
const ITEMS = [
  { url: "https://otters.test/a", title: '../Otters: "why"?', time: 1.7e12, text: TRICKY },
  { url: "https://otters.test/b", title: "Otters, why", time: 1.7e12, text: "They hold hands." },
  {
    url: "https://claude.ai/chat/1",
    title: "Tides",
    time: 1.71e12,
    turns: [
      { role: "user", text: "Why two tides a day?" },
      { role: "assistant", text: "**Two** bulges. ![](https://tracker.test/p)" },
    ],
  },
];

const retrace = await launch();
await retrace.onboard();
await retrace.request("add", { items: ITEMS });
await retrace.request("setRule", { pattern: "diary.test", level: "nothing" });
const page = await retrace.open("app.html#settings/backup");

test("everything exports as Markdown files with safe names and inert text", async () => {
  await button(page, "Export…").click();
  await audit(page, "export dialog");
  const { name, bytes } = await download(page, button(page, "Export"));
  assert.match(name, /^retrace-export-\d{4}-\d\d-\d\d\.zip$/);
  const files = Object.entries(unzipSync(bytes));
  assert.deepEqual(
    files.map(([path]) => path.replace(/\d{4}-\d\d-\d\d/, "DAY")),
    ["pages/DAY-otters-why.md", "pages/DAY-otters-why_2.md", "conversations/DAY-tides.md"],
  );
  const [tricky, , chat] = files.map(([, content]) => strFromU8(content));
  assert.ok(tricky.startsWith('---\ntitle: "../Otters: \\"why\\"?"\nurl: "https://otters.test/a"'));
  assert.ok(tricky.includes("\\<img src=x> \\# then wave 🦦"));
  assert.ok(chat.includes("## Assistant\n\n**Two** bulges. !&#91;]"));
});

test("a search's hits export as JSON", async () => {
  const tab = await retrace.open("app.html");
  await search(tab, '"bulges"');
  await tab.locator(".filter-bar [aria-haspopup=menu]").last().click();
  await chooseFromMenu(tab, "Export what is listed…");
  await tab.getByText("JSON", { exact: true }).click();
  const { items } = JSON.parse((await download(tab, button(tab, "Export"))).bytes);
  assert.deepEqual(
    items.map(({ turns }) => turns),
    [ITEMS[2].turns],
  );
  await tab.close();
});

let saved;

test("export, erase, import gives the same items and search results", async () => {
  const backup = { everyDays: null, vectors: true };
  await retrace.request("configure", { settings: { followDeletions: false, backup } });
  await page.getByRole("switch", { checked: true }).waitFor();
  const state = async () => {
    await retrace.settled();
    const queries = ["otters", "animals that sleep together", "a'b"];
    const results = await Promise.all(queries.map((query) => retrace.request("search", { query })));
    const hits = results.map(({ hits }) => hits.map((hit) => [hit.url, hit.excerpt, hit.score]));
    return { hits, items: (await everything(retrace)).map(({ id, ...item }) => item) };
  };
  const before = await state();
  const { name, bytes } = await download(page, button(page, "Download a backup"));
  saved = file(name, bytes);
  assert.ok(JSON.parse(bytes).items.every(({ vectors }) => vectors));

  await retrace.request("eraseEverything");
  // Nothing can be embedded now, so the results by meaning must come from the backup's vectors.
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  const [row] = await importFiles(retrace, page, saved);
  assert.match(row, /3 added/);
  await audit(page, "restore dialog");
  await button(page, "Close").first().click();
  assert.deepEqual(await state(), before);
  assert.equal(before.items[1].text, TRICKY);
});

test("a first run restores a backup's rules before the history is copied", async () => {
  await retrace.request("eraseEverything");
  await retrace.request("configure", { settings: { onboarded: false, followDeletions: true } });
  for (const url of ["https://diary.test/monday", "https://sails.test/"]) {
    await retrace.control.evaluate((added) => chrome.history.addUrl({ url: added }), url);
  }
  const welcome = await retrace.open("app.html#welcome");
  await importFiles(retrace, welcome, saved);
  await button(welcome, "Close").first().click();
  await retrace.onboard({ history: true });
  await until(() => retrace.request("get", { url: "https://sails.test/" }));
  assert.equal(await retrace.request("get", { url: "https://diary.test/monday" }), null);
  const settings = await retrace.request("configure", { settings: {} });
  assert.equal(settings.followDeletions, false);
});
