// Seeded histories of adds, replacements, discards, merges and reloads, with seeded queries.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Random } from "../../scripts/support/random.ts";
import { Twins, WILDCARD } from "./twins.mjs";

const FIELDS = ["title", "text", "tags"];
const LETTERS = [..."aaabbcAé😀😁ΣİЖ図+2"];
const SEPARATORS = [" ", " ", " ", ", ", "\n", "_", "\t", "—", "\u00a0", "."];

function text(random, longest) {
  const word = () => random.several(1, 6, () => random.pick(LETTERS)).join("");
  const words = random.several(0, longest, () => word() + random.pick(SEPARATORS));
  return words.join("") + random.pick(["", word()]);
}

function document(random, id) {
  const title = random.pick([text(random, 3), text(random, 3), undefined, null, 22]);
  const tags = random.pick([undefined, [text(random, 1), text(random, 1)]]);
  return { id, title, text: text(random, 25), tags };
}

function options(random) {
  const choices = {
    prefix: [true, true, false],
    fuzzy: [true, 0.2, 0.5, 1, 2, 3, false],
    maxFuzzy: [0, 1, 6],
    boost: [{ title: 2 }, { text: 0, tags: 0.3 }],
    weights: [{ prefix: 0.9 }, { fuzzy: 0.1, prefix: 0 }],
    bm25: [{ k: 2, b: 0.3, d: 0 }],
    fields: [["text"], ["tags", "title", "unknown"]],
    combineWith: ["OR", "and", "AND_NOT"],
  };
  const chosen = Object.entries(choices).filter(() => random.below(3) === 0);
  return Object.fromEntries(chosen.map(([name, values]) => [name, random.pick(values)]));
}

function query(random, depth) {
  if (random.below(12) === 0) return WILDCARD;
  if (depth === 0 || random.below(2) === 0) return text(random, 2);
  return { ...options(random), queries: random.several(0, 3, () => query(random, depth - 1)) };
}

for (let seed = 1; seed <= 12; seed++) {
  test(`history ${seed} gives MiniSearch's results`, async () => {
    const random = new Random(seed);
    const searchOptions = seed % 2 ? options(random) : undefined;
    const twins = new Twins({ fields: FIELDS, storeFields: ["title"], searchOptions });
    for (let step = 0; step < 400; step++) {
      const number = random.below(40);
      const id = random.pick([number, String(number)]);
      assert.equal(twins.ours.has(id), twins.theirs.has(id));
      if (!twins.ours.has(id)) twins.both("add", document(random, id));
      else if (random.below(2)) twins.both("replace", document(random, id));
      else twins.both("discard", id);
      assert.equal(twins.ours.documentCount, twins.theirs.documentCount);
      if (random.below(60) === 0) twins.swap();
      if (random.below(60) === 0) await twins.ours.vacuum();
      if (random.below(2)) continue;
      await twins.vacuumTheirs();
      twins.search(query(random, 2), options(random));
      twins.suggest(text(random, 1), options(random));
    }
    assert.ok(twins.compared > 500, `only ${twins.compared} results`);
  });
}
