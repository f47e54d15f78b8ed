// The Import screen, with good, bad and large files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { launch, outsideData, until } from "../support/browser.mjs";
import { audit, button } from "../support/library.mjs";
import {
  chatgpt,
  choose,
  everything,
  file,
  finished,
  history,
  importFiles,
  titlesFound,
  zip,
} from "../support/transfer.mjs";

const retrace = await launch();
await retrace.onboard();
await retrace.request("configure", { settings: { embeddingPaused: true } });
const page = await retrace.open("app.html#import");
const samples = outsideData("chats");
const count = async () => (await retrace.request("status")).items;

beforeEach(() => retrace.request("eraseEverything"));

/** Each sample's items as `title roles`, the phrases it must find, and those it must not store. */
const SAMPLES = {
  "chatgpt-2024-conversations.json": [
    [
      "Amazon Nova Model Strengths UA",
      "CSV Data Analysis Insights UA",
      "Node.js Network Libraries UAUA",
    ],
    ["A text-only model optimized for speed", "square a graph in Cytoscape"],
    ["turn0search3", "Do NOT hedge or qualify"],
  ],
  "chatgpt-2026-sharded.zip": [
    ["Reasoning kept whole U", "Voice and files UA"],
    ["token rotation flow", "diagram and the spreadsheet"],
    ["sediment://"],
  ],
  "claude-conversations.json": [
    ["Old style export UA", "Rust lifetimes UAU"],
    ["move x out of the inner scope", "Biscuit"],
    ["internal reasoning"],
  ],
  "gemini-MyActivity.json": [
    { items: 6, turns: 10 },
    ["24 hours", "Mix & rest", "Wie spät ist es in Tokio"],
    ["Gave feedback", "Searched for pizza", "Prompted"],
  ],
  "gemini-MyActivity-grouped.json": [
    { items: 3, turns: 7 },
    [
      "likewise invented",
      "Nor does this list item",
      "これも作り話です",
      "whose answer Google did not keep",
    ],
    ["Selected preferred draft", "送信したメッセージ", "Prompted", "<b>"],
  ],
  "bookmarks-chromium.html": [
    { items: 18, turns: 0 },
    ["Regex Crossword", "The Linux Kernel Archives"],
    ["data:image/png"],
  ],
  "chrome-BrowserHistory.json": [
    { items: 2, turns: 0 },
    ["Why you should start a blog"],
    ["ad iframe"],
  ],
};

for (const [name, [expected, present, absent]] of Object.entries(SAMPLES)) {
  test(`the sample ${name} gives its expected result`, { skip: samples.skip }, async () => {
    await importFiles(retrace, page, join(samples.path, name));
    const items = await everything(retrace);
    const roles = ({ turns }) => turns.map(({ role }) => role[0].toUpperCase()).join("");
    const outline = Array.isArray(expected)
      ? items.map((item) => `${item.title} ${roles(item)}`).sort()
      : { items: items.length, turns: items.flatMap(({ turns = [] }) => turns).length };
    assert.deepEqual(outline, expected);
    const stored = JSON.stringify(items);
    for (const phrase of present) {
      assert.ok(stored.includes(phrase), phrase);
      assert.notDeepEqual(await titlesFound(retrace, `"${phrase}"`), [], phrase);
    }
    for (const phrase of absent) assert.ok(!stored.includes(phrase), phrase);
  });
}

test("a mix of good and bad files gets a report that names each cause", async () => {
  await page.getByText("Drop your exports here").waitFor();
  await page.locator("summary", { hasText: "Gemini" }).click();
  await audit(page, "import guides");
  const branched = chatgpt("b", "Indenting", "Tabs or spaces?", "use tabs");
  branched.mapping.retry = chatgpt("", "", "", "use spaces").mapping.n1;
  branched.current_node = "retry";
  const cited = "Tides lag\ue200cite\ue202turn0search1\ue201 the moon.";
  const chats = zip({
    "conversations-000.json": [chatgpt("a", "Tides", "Why?", cited), branched],
    "conversations-001.json": [chatgpt("c", null, "Name a cat"), { title: "<i>Torn", mapping: 3 }],
    "user.json": [chatgpt("d", "Account", "billing")],
  });
  const bookmarks = `\ufeff<!DOCTYPE NETSCAPE-Bookmark-file-1>\r\n<DL><p><DT><H3>Boats</H3>\r
    <DL><p><DT><A HREF="https://sails.test/">Reefing</A></DL><p></DL>`;
  const rows = await importFiles(
    retrace,
    page,
    file("export.zip", chats),
    file("bookmarks.html", bookmarks),
    file("half.zip", chats.slice(0, 300)),
    file("empty.json", ""),
    file("manifest.json", { data_files: [{ export_url: "https://x.test/conversations-000.zip" }] }),
    file("notes.txt", "Buy milk"),
  );
  const expected = [
    /ChatGPT.*3 added.*Record 2 of conversations-001\.json, “<i>Torn”: Its “mapping” holds the wrong/s,
    /Bookmarks.*1 added/s,
    /cut off/,
    /file is empty/,
    /download conversations-000\.zip/,
    /not a file that Retrace can import/,
  ];
  for (const [at, pattern] of expected.entries()) assert.match(rows[at], pattern);
  const [tides, indenting, untitled, link, ...others] = await everything(retrace);
  assert.equal(tides.turns[1].text, "Tides lag the moon.");
  assert.equal(indenting.turns[1].text, "use spaces");
  assert.deepEqual([untitled.title, link.tags, others], ["Name a cat", ["Boats"], []]);
  await page.locator(".import-file").last().scrollIntoViewIfNeeded();
  await audit(page, "import report");

  await retrace.request("forget", { url: tides.url });
  const [again] = await importFiles(retrace, page, file("again.zip", chats));
  assert.match(again, /2 already here · 1 left out because you forgot them/);
  assert.equal(await count(), 3);
});

test("a dropped file is imported", async () => {
  const path = file("dropped.json", [chatgpt("a", "Dropped", "heron")]);
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const dragged = new DataTransfer();
      dragged.items.add(new File([text], "dropped.json"));
      return dragged;
    },
    readFileSync(path, "utf8"),
  );
  await page.locator(".drop-zone").dispatchEvent("drop", { dataTransfer });
  await finished(retrace, page, [path]);
  assert.deepEqual(await titlesFound(retrace, "heron"), ["Dropped"]);
});

test("a Claude export padded to 40 MB keeps its roles", async () => {
  const padding = { type: "tool_result", content: "x".repeat(40e6) };
  const chat_messages = [
    { sender: "human", text: "Name a cat" },
    { sender: "assistant", content: [padding, { type: "text", text: "Miso" }] },
  ];
  await importFiles(retrace, page, file("padded.json", [{ uuid: "a", chat_messages }]));
  const [{ turns }] = await everything(retrace);
  assert.deepEqual(
    turns.map(({ role, text }) => `${role}: ${text}`),
    ["user: Name a cat", "assistant: Miso"],
  );
});

const PAGES = 10_000;
const longHistory = file("History.json", history(10 * PAGES, PAGES));
/** Visits to one page are joined first, so these arrive at a steady pace instead. */
const steadyHistory = file("Verlauf.json", history(PAGES));

async function partway() {
  const [{ added }] = await until(async () => {
    const report = await retrace.request("importReport");
    return report[0]?.added > 0 && report;
  });
  assert.ok(added < PAGES, "the import is still running");
  assert.ok((await retrace.request("status")).pending > 0);
}

test("100,000 history rows resume after the workers stop, and the counts add up", async () => {
  await choose(page, longHistory);
  await partway();
  await retrace.stopEngine();
  await retrace.stopServiceWorker();
  const [row] = await finished(retrace, page, [longHistory]);
  assert.match(row, /\n10,000 added$/);
  assert.equal(await count(), PAGES);
  assert.equal((await retrace.request("get", { url: "https://visited.test/7" })).visits, 10);
});

test("an import goes on after its tab closes", async () => {
  const tab = await retrace.open("app.html#import");
  await choose(tab, file("first.json", history(PAGES / 2)), steadyHistory);
  await partway();
  await tab.close();
  const rows = await finished(retrace, page, ["first.json", steadyHistory]);
  assert.match(rows[1], /5,000 added · 5,000 already here/);
});

test("a running import shows progress, is searchable, and can be cancelled", async () => {
  const endless = Array.from({ length: 5 }, (_, at) => file(`${at}.json`, history(10 * PAGES)));
  await choose(page, ...endless);
  await page.locator('[aria-label="0.json"][aria-valuenow]').waitFor({ timeout: 120_000 });
  assert.notDeepEqual(await titlesFound(retrace, "otter"), []);
  await audit(page, "import running");
  await button(page, "Cancel").click();
  const rows = await finished(retrace, page, endless);
  assert.match(rows.at(-1), /Cancelled/);
  assert.equal(await count(), (await retrace.request("importReport"))[0].added);
});
