// The index module against MiniSearch, on odd characters, options and saved files.

import assert from "node:assert/strict";
import { test } from "node:test";
import Reference from "minisearch";
import { MiniSearch } from "../../dist/index/index.js";
import { Twins, WILDCARD } from "./twins.mjs";

const options = { fields: ["text"] };

function twinsOf(...texts) {
  const twins = new Twins(options);
  for (const [id, text] of texts.entries()) twins.both("add", { id, text });
  return twins;
}

test("every character that both sides know is split and lowered alike", () => {
  const characters = Array.from({ length: 0x3100 }, (_, code) => String.fromCodePoint(code));
  // Unicode grows, and Node.js may be ahead of Rust or behind it. These blocks are settled.
  const settled = characters.slice(0, 0x1b00).concat(characters.slice(0x2000, 0x2c00));
  const known = settled.concat(characters.slice(0x3000)).filter((c) => /\P{Cn}/u.test(c));
  const { ours, theirs } = twinsOf(known.map((c) => `a${c}b`).join(" "), "ΟΔΟΣ ΣΑΣ");
  const saved = (index) => new Map(JSON.parse(JSON.stringify(index)).index);
  assert.deepEqual(saved(ours), saved(theirs));
  assert.deepEqual(ours.toJSON().fieldLength, theirs.toJSON().fieldLength);
});

test("version 1 of the JSON loads", () => {
  const twins = twinsOf("apple pie", "apple apple tart");
  const saved = twins.theirs.toJSON();
  const index = saved.index.map(([term, { 0: ds }]) => [term, { 0: { df: 9, ds } }]);
  const json = JSON.stringify({ ...saved, index, serializationVersion: 1, dirtCount: undefined });
  twins.ours = MiniSearch.loadJSON(json, options);
  twins.search("apple tar", { prefix: true });
  assert.equal(twins.compared, 2);
});

test("loading keeps the saved ids of fields that the options list in another order", () => {
  const twins = new Twins({ fields: ["a", "b"] });
  twins.both("add", { id: 1, a: "heron", b: "grey heron" });
  twins.options = { fields: ["b", "a"] };
  twins.swap();
  twins.both("add", { id: 2, a: "grey otter", b: "heron" });
  twins.search("grey heron", { boost: { a: 3 } });
  assert.equal(twins.compared, 2);
});

test("half of a surrogate pair is searchable, added or loaded", () => {
  const twins = twinsOf("cut\ud83d short", "cut");
  const scores = (index) =>
    index.search("cut\ud83d", { fuzzy: 1 }).map(({ score }) => score.toFixed(9));
  const loaded = MiniSearch.loadJSON(JSON.stringify(twins.theirs), options);
  assert.deepEqual(scores(twins.ours), scores(twins.theirs));
  assert.deepEqual(scores(loaded), scores(twins.theirs));
});

test("long terms, many words, numbers and names on Object.prototype", () => {
  const many = Array.from({ length: 150 }, (_, nth) => `w${nth}`).join(" ");
  const twins = twinsOf(`${"x".repeat(400)}a ${many}`, "constructor zen 2024", "x".repeat(400));
  for (const text of [many, "x".repeat(399), "constructor valueOf", "", WILDCARD]) {
    twins.search(text, { prefix: true, fuzzy: 0.2 });
  }
  assert.equal(twins.ours.autoSuggest("zen 20")[0].suggestion, "2024 zen");
  assert.deepEqual(twins.ours.search(MiniSearch.wildcard), twins.theirs.search(Reference.wildcard));
});

test("mistakes and unsupported options are errors that name them, and lose nothing", () => {
  const { ours } = twinsOf("heron");
  const saved = ours.toJSON();
  const load = (changes) => MiniSearch.loadJSON(JSON.stringify({ ...saved, ...changes }), options);
  for (const [attempt, message] of [
    [() => new MiniSearch({}), /"fields"/],
    [() => new MiniSearch({ ...options, tokenize: (text) => [text] }), /"tokenize"/],
    [() => new MiniSearch({ ...options, searchOptions: { stem: true } }), /searchOptions\.stem/],
    [() => ours.search("a", { filter: () => true }), /"filter"/],
    [() => ours.search({ queries: ["a"], boostTerm: () => 2 }), /"boostTerm"/],
    [() => ours.search("a", { fuzzy: "yes" }), /fuzzy/],
    [() => ours.search("a", { limit: -1 }), /limit/],
    [() => ours.search("a", { bm25: { k: 1 } }), /bm25.*`b`/],
    [() => ours.search("a", { combineWith: "XOR" }), /XOR/],
    [() => ours.search(null), /a query is/],
    [() => ours.add({ text: "otter" }), /ID field "id"/],
    [() => ours.add({ id: 0 }), /duplicate ID 0/],
    [() => ours.replace({ id: 7 }), /ID 7/],
    [() => ours.replace({ id: 0, text: Object.create(null) }), TypeError],
    [() => MiniSearch.loadJSON("{", options), /EOF/],
    [() => load({ serializationVersion: 3 }), /incompatible version/],
    [() => load({ index: [["heron", { 4: { 0: 1 } }]] }), /"heron".*fieldIds/],
  ]) {
    assert.throws(attempt, message);
  }
  assert.deepEqual(ours.toJSON(), saved);
});
