// Drives our index module and npm's MiniSearch side by side.

import assert from "node:assert/strict";
import Reference from "minisearch";
import { MiniSearch } from "../../dist/index/index.js";

const TOLERANCE = 1e-9;
export const WILDCARD = Symbol("either wildcard");

function withWildcard(query, wildcard) {
  if (query === WILDCARD) return wildcard;
  if (typeof query === "string") return query;
  return { ...query, queries: query.queries.map((child) => withWildcard(child, wildcard)) };
}

/** The order of a word's expansions follows the history of MiniSearch's tree, so it is left out. */
function comparable({ score: _, terms, suggestion, ...rest }) {
  return { ...rest, terms: terms.toSorted(), words: suggestion?.split(" ").sort() };
}

function assertSame(ours, theirs, keyOf, label) {
  assert.equal(ours.length, theirs.length, label);
  const byKey = new Map(theirs.map((result) => [keyOf(result), result]));
  for (const [rank, result] of ours.entries()) {
    const twin = byKey.get(keyOf(result));
    assert.ok(byKey.delete(keyOf(result)), `${label}: ${keyOf(result)} is not expected`);
    // Equal scores at each rank mean the same order, up to ties.
    for (const { score } of [twin, theirs[rank]]) {
      const near = Math.abs(result.score - score) <= TOLERANCE * Math.abs(score);
      assert.ok(near, `${label}: ${result.score} is not ${score}`);
    }
    assert.deepEqual(comparable(result), comparable(twin), label);
  }
}

export class Twins {
  /** How many results were compared, so that a test can show it compared some. */
  compared = 0;

  constructor(options) {
    this.options = { ...options, autoVacuum: false };
    this.ours = new MiniSearch(this.options);
    this.theirs = new Reference(this.options);
  }

  both(method, argument) {
    this.ours[method](argument);
    this.theirs[method](argument);
  }

  /** Each loads what the other wrote. MiniSearch's JSON may still hold discarded documents. */
  swap() {
    const [ours, theirs] = [JSON.stringify(this.ours), JSON.stringify(this.theirs)];
    this.ours = MiniSearch.loadJSON(theirs, this.options);
    this.theirs = Reference.loadJSON(ours, this.options);
  }

  async vacuumTheirs() {
    if (this.theirs.dirtCount > 0) await this.theirs.vacuum({ batchSize: 1e9 });
  }

  search(query, options) {
    const label = JSON.stringify([query, options]);
    const ourQuery = withWildcard(query, MiniSearch.wildcard);
    const ours = this.ours.search(ourQuery, options);
    const theirs = this.theirs.search(withWildcard(query, Reference.wildcard), options);
    assertSame(ours, theirs, ({ id }) => id, label);
    assert.deepEqual(this.ours.search(ourQuery, { ...options, limit: 3 }), ours.slice(0, 3), label);
    this.compared += ours.length;
  }

  suggest(text, options) {
    const ours = this.ours.autoSuggest(text, options);
    const keyOf = ({ terms }) => terms.toSorted().join(" ");
    assertSame(
      ours,
      this.theirs.autoSuggest(text, options),
      keyOf,
      JSON.stringify([text, options]),
    );
    this.compared += ours.length;
  }
}
