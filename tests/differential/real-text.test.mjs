// The index module against MiniSearch, on real text.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/support/paths.ts";
import { Random } from "../../scripts/support/random.ts";
import { outsideData } from "../support/browser.mjs";
import { Twins } from "./twins.mjs";

async function compareOn(documents) {
  const random = new Random(1);
  const twins = new Twins({ fields: ["title", "text"], searchOptions: { boost: { title: 2 } } });
  twins.both("addAll", documents);
  for (const round of [0, 1, 2]) {
    for (let nth = 0; nth < 20; nth++) {
      const words = random.pick(documents).text.split(/\s+/);
      const text = random.several(1, 3, () => random.pick(words).slice(0, 3 + random.below(12)));
      twins.search(text.join(" "), random.pick([{}, { combineWith: "AND", prefix: true }]));
      twins.search(text.join(" "), { prefix: true, fuzzy: 0.2 });
      twins.suggest(text.join(" "));
    }
    for (const { id } of documents.filter((_, nth) => nth % 9 === round)) twins.both("discard", id);
    if (round === 1) twins.swap();
    await twins.vacuumTheirs();
  }
  assert.ok(twins.compared > 200, `only ${twins.compared} results`);
}

test("this project's Rust sources give MiniSearch's results", () => {
  const paths = readdirSync(join(root, "crates"), { recursive: true }).sort();
  const read = (id) => ({ id, title: id, text: readFileSync(join(root, "crates", id), "utf8") });
  return compareOn(paths.filter((path) => path.endsWith(".rs")).map(read));
});

for (const set of ["wiki-long", "xquad-ru", "xquad-zh", "xquad-th"]) {
  const { path, skip } = outsideData(`eval/${set}/corpus.jsonl`);
  test(`${set} gives MiniSearch's results`, { skip }, () => {
    const rows = readFileSync(path, "utf8").trim().split("\n");
    return compareOn(rows.map((row, id) => ({ ...JSON.parse(row), id })));
  });
}
