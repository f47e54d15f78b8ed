// Operators and forgiven spellings, as the built extension answers them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";
import { BREAD, CHAT, FIG, LEDGER, SAMPLES, TRAINS } from "../support/library-samples.mjs";

const retrace = await launch();
await retrace.onboard();
const OLD = { url: "https://old.example/", title: "Crème brûlée", time: Date.UTC(2020, 5, 15) };
const TEXTS = [
  "Call read_to_string in C++",
  "我昨天去图书馆看书",
  "ฉันไปห้องสมุดเมื่อวาน",
  "어제 도서관에서 공부했다",
];
const OTHERS = TEXTS.map((text, at) => ({ url: `https://other.example/${at}`, title: "A", text }));
await retrace.request("add", { items: [...SAMPLES, OLD, ...OTHERS] });
await retrace.settled();

const hits = async (query, mode) => (await retrace.request("search", { query, mode })).hits;
const found = async (query, mode) => (await hits(query, mode)).map(({ url }) => url).sort();
const urls = (items) => items.map(({ url }) => url).sort();

test("case, accents, forms, typos, half words and a wrong word are forgiven, in any script", async () => {
  for (const [query, item] of [
    ["CREME BRULEE", OLD],
    ["kingfishers ", LEDGER],
    ["couchete ", TRAINS],
    ["sourd", BREAD],
    ["sleeper lagoon zeppelin ", TRAINS],
    ["read_to_string", OTHERS[0]],
    ["c++", OTHERS[0]],
    ["图书馆", OTHERS[1]],
    ["ห้องสมุด", OTHERS[2]],
    ["도서관", OTHERS[3]],
    ['"couchette', TRAINS],
    ["couchette site:", TRAINS],
  ]) {
    assert.equal((await hits(query, "words"))[0]?.url, item.url, query);
  }
});

test("each operator keeps what it names", async () => {
  const ids = [(await hits("couchette", "words"))[0].id];
  const room = await retrace.request("createRoom", { project: 0, name: "Rail" });
  await retrace.request("assignRoom", { ids, project: 0, room: room.id });
  await retrace.request("tagItems", { ids, add: ["travel"], remove: [] });
  const trip = await retrace.request("createProject", { name: "Trip" });
  await retrace.request("placeItems", { ids, project: trip.id, copy: true, from: null });
  for (const [query, ...items] of [
    ['"yellow leaves"', FIG],
    ["yellow -houseplants", FIG],
    ["couchette OR kingfisher", TRAINS, LEDGER],
    ["site:crumb.example", BREAD],
    ["title:keeper", LEDGER],
    ["is:chat", CHAT],
    ["from:ai jitter", CHAT],
    ["from:me jitter"],
    ["tag:travel", TRAINS],
    ["room:rail", TRAINS],
    ["project:trip", TRAINS],
    ["before:2021", OLD],
    ["kingfisher OR jitter after:yesterday", CHAT],
  ]) {
    assert.deepEqual(await found(query, "words"), urls(items), query);
  }
});

test("phrases, exclusions and filters bind hits by meaning", async () => {
  const query = "baking bread fermentation";
  assert.ok((await found(query, "auto")).includes(BREAD.url));
  assert.ok(!(await found(`${query} -yeast`, "auto")).includes(BREAD.url));
  assert.deepEqual(await found(`${query} "wild yeast"`, "auto"), [BREAD.url]);
  assert.deepEqual(await found(`${query} site:crumb.example`, "auto"), [BREAD.url]);
});
