// Which addresses are one item, and which are two.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, outsideData, until } from "../support/browser.mjs";
import { browsing, captured, duringPause, popupOver } from "../support/capture.mjs";

const retrace = await launch();
const { configure, get, visit } = browsing(retrace);
await retrace.onboard({ pages: true, history: true });
await configure({ embeddingPaused: true });

const urlsFor = async (query) =>
  (await retrace.request("search", { query, mode: "words" })).hits.map((hit) => hit.url).sort();

const { path: reported, skip } = outsideData("failing-inputs");
const given = (name) => readFileSync(join(reported, name), "utf8");

async function assertPairs(pairs) {
  for (const { first, second, items } of pairs) {
    for (const url of [first, second]) {
      await retrace.request("add", { items: [{ url, title: "Pair", text: `From ${url}` }] });
    }
    const [one, other] = [await get(first), await get(second)];
    assert.equal(new Set([one.id, other.id]).size, items, first);
    if (items === 2) assert.deepEqual([one.url, one.text], [first, `From ${first}`]);
  }
}

/** `views` has a word of each fragment's text. The page is opened at the first. */
async function assertViews(t, url, html, views) {
  retrace.sites.serve(url, html);
  const [[first, firstWord], ...rest] = Object.entries(views);
  const page = await visit(t, `${url}#${first}`);
  await captured(retrace, page.url(), firstWord);
  for (const [name, word] of rest) {
    await page.getByRole("link", { name }).click();
    await captured(retrace, `${url}#${name}`, word);
  }
  for (const [name, word] of Object.entries(views)) {
    assert.deepEqual(await urlsFor(word), [`${url}#${name}`]);
  }
}

async function assertOneHit(t, url, html, queries, word) {
  retrace.sites.serve(url, html);
  for (const query of queries) await captured(retrace, (await visit(t, url + query)).url(), word);
  assert.deepEqual(await urlsFor(word), [url]);
  assert.deepEqual(await urlsFor(`site:${new URL(url).host}`), [url]);
}

test("spellings are one item, and pages with short ids are two", () =>
  assertPairs([
    { first: "http://www.one.test/a/", second: "https://one.test/a", items: 1 },
    { first: "https://one.test/C++_(x)", second: "https://one.test/C%2B%2B_%28x%29", items: 1 },
    { first: "https://youtu.be/b7?t=9", second: "https://youtube.com/watch?v=b7&list=L", items: 1 },
    { first: "https://two.test/?sessionid=7", second: "https://two.test/?sessionid=8", items: 2 },
    { first: "https://two.test/?mtm_row=7", second: "https://two.test/?mtm_row=8", items: 2 },
  ]));

const LINKS = `<nav><a href="#Tides">Tides</a> <a href="#Knots">Knots</a></nav>`;
const filler = (topic) => `Notes on ${topic} for the crew, written out at some length. `.repeat(5);
const sections = (one, other) =>
  `<section id="Tides"><h2>Tides</h2><p>${filler(one)}</p></section>
  <section id="Knots"><h2>Knots</h2><p>${filler(other)}</p></section>`;
const drawn = (one, other) =>
  `<title>Almanac</title>${LINKS}<main></main><script>
    const texts = { "#Tides": "${filler(one)}", "#Knots": "${filler(other)}" };
    (onhashchange = () => (document.querySelector("main").textContent = texts[location.hash]))();
  </script>`;

test("a view that a script draws is an item", (t) =>
  assertViews(t, "https://views.test/drawn", drawn("neaps", "bowlines"), {
    Tides: "neaps",
    Knots: "bowlines",
  }));

test("so is one that a style shows", (t) =>
  assertViews(
    t,
    "https://views.test/styled",
    `<title>Almanac</title><style>section:not(:target) { display: none }</style>
    ${LINKS}<main>${sections("springs", "hitches")}</main>`,
    { Tides: "springs", Knots: "hitches" },
  ));

test("a view opened in a pause stays out, and the next one is kept", async (t) => {
  const url = "https://views.test/paused";
  retrace.sites.serve(url, drawn("slacks", "bends"));
  const page = await duringPause(retrace, () => visit(t, `${url}#Tides`));
  const isRefused = async () =>
    (await retrace.request("pageState", { url })).skipped?.reason === "openedWhileOff";
  await until(isRefused, "the first view to be refused");
  await page.getByRole("link", { name: "Knots" }).click();
  await captured(retrace, `${url}#Knots`, "bends");
  assert.deepEqual(await urlsFor("slacks"), []);
});

test("a fragment that only scrolls is no item", async (t) => {
  const url = "https://scrolls.test/";
  retrace.sites.serve(url, `<title>Almanac</title>${LINKS}<main>${sections("ebbs", "splices")}`);
  const page = await visit(t, `${url}#Tides`);
  await captured(retrace, url, "ebbs");
  await page.getByRole("link", { name: "Knots" }).click();
  await page.evaluate(() => document.querySelector("main").append("A late whipping."));
  await captured(retrace, url, "whipping");
  await page.goto("about:blank");
  await page.goto(`${url}#gone`);
  await captured(retrace, url, (item) => item.visits > 1);
  assert.deepEqual(await urlsFor("site:scrolls.test"), [url]);
});

test("a canonical link joins the same text, and no other", async (t) => {
  const url = "https://letters.test/sourdough";
  const letter = (text) => `<title>Letter</title><link rel="canonical" href="${url}"><p>${text}`;
  await assertOneHit(t, url, letter(filler("levain")), ["?from=a", "?from=b", ""], "levain");
  const copied = "https://letters.test/copied";
  await visit(t, copied, letter(`${filler("levain")}<p>A forged line`));
  await captured(retrace, copied, "forged");
  assert.deepEqual(await urlsFor("forged"), [copied]);

  await retrace.control.evaluate((at) => chrome.history.deleteUrl({ url: at }), `${url}?from=a`);
  await until(async () => (await get(url)).visits < 3, "the deleted visit to go");
  assert.equal((await retrace.request("forget", { url: `${url}?from=b` })).forgotten, 1);
  assert.deepEqual(await urlsFor("levain"), [copied]);
});

test("the reported addresses give the expected items", { skip }, async (t) => {
  await assertPairs(JSON.parse(given("address-pairs.json")));
  const views = { Pruning: "espalier", Grafting: "scion" };
  await assertViews(t, "https://orchard.example/", given("page-hash-wiki.html"), views);
  const [url, queries] = [
    "https://letters.example/p/on-rye",
    ["", "?r=4kq9z&triedRedirect=true", "?ref=weekly"],
  ];
  await assertOneHit(t, url, given("page-canonical.html"), queries, "pumpernickel");
});

test("a later rule for a frame's address, and forgetting it, reach the page that showed it", async (t) => {
  const url = "https://portal.test/";
  retrace.sites.serve(`${url}inbox`, `<title>Inbox</title><p>${filler("walruses")}`);
  retrace.sites.serve(`${url}diary`, `<title>Diary</title><p>${filler("narwhals")}`);
  const frames = '<iframe src="/inbox"></iframe><iframe src="/diary"></iframe>';
  retrace.sites.serve(url, `<title>Portal</title><p>${filler("herons")}</p>${frames}`);
  await visit(t, url);
  await until(async () => (await urlsFor("narwhals")).length === 1, "the frames");

  const app = await visit(t, "app.html#settings/rules");
  await app.getByLabel("Site or path").fill("portal.test/inbox");
  await app.keyboard.press("Enter");
  await app.getByRole("dialog").getByText("Only its frame’s text goes").waitFor();
  await app.getByRole("button", { name: "Apply to 1 item" }).click();
  await app.getByText("Applied the rule to 1 item").waitFor();
  assert.deepEqual(await urlsFor("walruses"), []);

  const diary = await visit(t, `${url}diary`);
  await captured(retrace, `${url}diary`, "narwhals");
  const { popup, strip } = await popupOver(retrace, t, diary);
  await strip.getByRole("button", { name: "Forget" }).click();
  await popup.getByText("also goes from 1 other page").waitFor();
  await popup.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
  await until(async () => (await urlsFor("narwhals")).length === 0, "both to lose it");
  assert.deepEqual(await urlsFor("herons"), [url]);
});
