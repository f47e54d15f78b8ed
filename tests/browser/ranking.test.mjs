// The ranking with the real models: a labelled set that guards it, and the ways of real archives.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { buildEvalAsTested } from "../../scripts/build/tested.ts";
import { root } from "../../scripts/support/paths.ts";
import { evaluate, readEntries } from "../../tools/eval/evaluate.ts";
import { launch } from "../support/browser.mjs";

const DAY = 86_400_000;
const SET = join(root, "tools/eval/sets/everyday");
const [report] = await evaluate([SET], { program: buildEvalAsTested() });
const runs = Object.fromEntries(report.runs.map((run) => [run.method, run]));
const retrace = await launch();

const search = async (query, fields) =>
  (await retrace.request("search", { query, ...fields })).hits;
const urls = async (query, fields) => (await search(query, fields)).map((hit) => hit.url);
async function add(...items) {
  await retrace.request("add", { items });
  await retrace.settled();
}

const corpus = readEntries(join(SET, "corpus.jsonl"));
const addresses = corpus.map((_, index) => `https://qzx.example/${"q".repeat(index + 1)}`);
await add(
  ...corpus.map(({ title, text, turns }, index) => ({
    url: addresses[index],
    title,
    ...(turns ? { turns } : { text }),
  })),
);

describe("the labelled set", () => {
  test("fusion keeps its scores, and its lead over words alone", () => {
    const ndcg = (method) => runs[method].scores.ndcg;
    assert.ok(ndcg("auto") >= 0.95, `auto: ${ndcg("auto")}`);
    assert.ok(ndcg("thorough") >= 0.95, `thorough: ${ndcg("thorough")}`);
    assert.ok(ndcg("auto") > ndcg("words") && ndcg("words") > ndcg("MiniSearch"));
  });

  test("the native build that is scored agrees with the extension", async () => {
    const queries = readEntries(join(SET, "queries.jsonl"));
    for (const mode of ["words", "meaning", "auto", "thorough"]) {
      for (const { _id, text } of queries.slice(0, mode === "thorough" ? 8 : undefined)) {
        const [first] = await urls(text, { mode, limit: 10 });
        const shipped = corpus[addresses.indexOf(first)]?._id;
        assert.equal(shipped, runs[mode].rankings[_id][0], `${mode}: ${text}`);
      }
    }
  });
});

describe("a real archive", () => {
  test("a word or two that name a site or a title find it first", async () => {
    const chatter = "Tidewatch is fine, but field notes beat Tidewatch. I keep field notes daily.";
    await add(
      { url: "https://tidewatch.example/", title: "Home", text: "Times of high and low water." },
      { url: "https://shop.example/a", title: "Field Notes | Shop", text: "Ruled, 48 sheets." },
      { url: "https://forum.example/a", title: "Tidewatch or field notes?", text: chatter },
    );
    assert.equal((await urls("tidewatch"))[0], "https://tidewatch.example/");
    assert.equal((await urls("field notes"))[0], "https://shop.example/a");
  });

  test("recency and visits break a tie, and only a tie", async () => {
    const daysAgo = (days) => Date.now() - days * DAY;
    const kiln = (name, days) => ({
      url: `https://${name}.example/`,
      title: "Raku kilns",
      text: "A raku kiln is opened while the pots still glow.",
      time: daysAgo(days),
    });
    await add(kiln("recent", 1), kiln("often", 403), kiln("once", 400));
    for (const days of [402, 401]) await add(kiln("often", days));
    await add({ url: "https://today.example/", title: "Bricks", text: "A kiln bakes bricks." });
    const query = "opening a raku kiln while pots glow";
    const order = (await urls(query, { limit: 50 })).map((url) => new URL(url).host.split(".")[0]);
    const kilns = order.filter((name) => ["recent", "often", "once"].includes(name));
    assert.deepEqual([order[0], ...kilns], ["recent", "recent", "often", "once"]);
  });

  test("copies of one page do not fill the list", async () => {
    const text = "A dovetail joint locks two boards with wedge-shaped pins and tails, cut by saw.";
    const mirror = (_, n) => ({ url: `https://m${n}.example/`, title: "Dovetail joints", text });
    const other = "Mark the tails first when you cut a dovetail, and pare the joint with a chisel.";
    await add(...Array.from({ length: 12 }, mirror), {
      url: "https://bench.example/",
      title: "At the bench",
      text: other,
    });
    assert.ok((await urls("dovetail joint", { limit: 3 })).includes("https://bench.example/"));
  });

  test("an error code beats a page that is only like the query", async () => {
    await add(
      { url: "https://log.example/", title: "Tuesday", text: "Lunch. Saw QX40713 again. Rain." },
      {
        url: "https://printer.example/",
        title: "When the printer shows an error",
        text: "If your printer stops with an error code, turn it off and clear the paper jam.",
      },
    );
    assert.equal((await urls("printer error QX40713"))[0], "https://log.example/");
  });

  test("one word in common does not beat a strong match in meaning", async () => {
    await add(
      {
        url: "https://vet.example/",
        title: "Why cats claw furniture",
        text: "Cats scratch sofas to mark them and to sharpen their claws. Offer a tall post.",
      },
      {
        url: "https://tax.example/",
        title: "Deadlines",
        text: "Keep returns six years before shredding.",
      },
    );
    const [first] = await search("kitten shredding my couch");
    assert.deepEqual([first.url, first.foundBy], ["https://vet.example/", "meaning"]);
  });

  test("the excerpt is the passage that matched", async () => {
    const filler = "The committee approved the minutes and moved on to the budget. ".repeat(30);
    const text = `${filler}\n\nThe lighthouse keeper rowed ashore in the storm.\n\n${filler}`;
    await add({ url: "https://minutes.example/", title: "Minutes", text });
    const [hit] = await search("lighthouse keeper");
    assert.match(hit.excerpt.slice(0, 150), /lighthouse keeper rowed/);
    assert.deepEqual(
      hit.marks.map(([start, end]) => hit.excerpt.slice(start, end)),
      ["lighthouse", "keeper"],
    );
  });

  test("weak hits are labelled, not hidden", async () => {
    const hits = await search("quarterback interception statistics");
    assert.ok(hits.length > 0 && hits.every((hit) => hit.weak));
    assert.equal((await search("raku kiln"))[0].weak, false);
  });

  test("thousands of title-only visits do not bury a page", async () => {
    const visits = Array.from({ length: 2_000 }, (_, n) => ({
      url: `https://ads.example/${n}`,
      title: `Kayak paddle ${n}`,
      text: "",
    }));
    const text = "Choose a paddle by your height and by the width of the kayak, then by its blade.";
    await add({ url: "https://river.example/", title: "Gear for beginners", text }, ...visits);
    for (const mode of ["words", "auto"]) {
      const found = await urls("kayak paddle", { mode, limit: 6 });
      assert.ok(found.includes("https://river.example/"), `${mode}: ${found}`);
    }
  });
});
