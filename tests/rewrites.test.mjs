// What a content script reports as written over, for pages that change in many ways.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Rewrites } from "../extension/content/page/rewrites.ts";

const range = (from, count) => Array.from({ length: count }, (_, n) => from + n);
/** Letters only, and different for each number. */
const word = (n) => `w${String(n).replace(/\d/g, (digit) => "abcdefghij"[digit])}`;

/** Reads `view(0)`, `view(1)` and so on, one for each cause, and gives all that would be kept. */
function keptOf(view, causes) {
  const rewrites = new Rewrites();
  const kept = new Set(view(0));
  causes.forEach((cause, step) => {
    const work = rewrites.between(view(step), view(step + 1), cause);
    let result = work.next();
    while (!result.done) result = work.next();
    for (const text of result.value.rewritten) kept.delete(text);
    for (const text of view(step + 1)) kept.add(text);
  });
  return [...kept];
}

const times = (count, cause) => Array(count).fill(cause);
const SCROLLED_NOW_AND_THEN = [
  "scroll",
  "scroll",
  "nothing",
  "scroll",
  "click",
  ...times(7, "nothing"),
];

const STATES = ["waiting for a database lock", "serving its requests normally", "down until noon"];
const DASHBOARDS = {
  "labelled rows": (tick) => range(0, 20).map((n) => `web-${n} | ${tick * 7 + n} ms`),
  "rows whose words change": (tick) =>
    range(0, 20).map((n) => `Job ${n} is ${word(tick * 50 + n)}`),
  "rows that open with the time": (tick) => range(0, 20).map((n) => `12:${tick}:${n} load ${n}`),
  "rows that sort themselves": (tick) =>
    range(0, 20).map((n) => `${word((n + tick * 3) % 20)} | ${tick * 20 + n}`),
  "rows that go through a few long states": (tick) =>
    range(0, 20).map((n) => `${word(n)} | ${STATES[(tick + n) % 3]} | ${tick * 7 + n} ms`),
  "lines that go through a few long states": (tick) => [
    ...range(0, 5).map((n) => `Steady line ${word(n)}`),
    `${tick} s: ${STATES[tick % 3]}`,
  ],
  tiles: (tick) => [
    "Memory",
    `${tick + 1}`,
    "Disks",
    `${tick + 2}`,
    "Queue",
    `${tick * 9 + 50} ms`,
  ],
};
for (const [name, view] of Object.entries(DASHBOARDS)) {
  test(`a dashboard of ${name} stops growing`, () => {
    const [soon, late] = [0, 30].map(
      (more) => keptOf(view, [...SCROLLED_NOW_AND_THEN, ...times(more, "nothing")]).length,
    );
    assert.ok(late <= soon && soon <= view(0).length * 3, `${soon}, then ${late}`);
  });
}

test("a dashboard whose every name changes keeps only its first states", () => {
  const view = (tick) => range(0, 10).map((n) => `${word(1000 + tick * 10 + n)} reported`);
  assert.equal(keptOf(view, times(40, "nothing")).length, 30);
});

test("a ticking table scrolled to and fro keeps one line for each row", () => {
  const view = (tick) => range(tick % 4 < 2 ? 0 : 10, 10).map((n) => `web-${n} | ${tick} ms`);
  const causes = range(0, 20).map((step) => (step % 2 ? "scroll" : "nothing"));
  assert.equal(keptOf(view, causes).length, 20);
});

const POSTS = {
  numbered: (n) => [`Post ${n}`],
  "on recurring topics": (n) => [`${word(n % 10)} post ${n} of the day`, "Reply"],
  "with ticking ages": (n, tick) => [`Post ${n} about ${word(n)}`, `${tick + n} s ago`],
};
for (const [name, post] of Object.entries(POSTS)) {
  for (const [stride, cause] of [
    [1, "nothing"],
    [3, "nothing"],
    [1, "scroll"],
    [10, "scroll"],
    [10, "click"],
  ]) {
    test(`posts ${name}, moving by ${stride} after ${cause}, are all kept`, () => {
      const view = (tick) => [
        "The feed",
        ...range(tick * stride, 10).flatMap((n) => post(n, tick)),
      ];
      const kept = keptOf(view, times(12, cause));
      const all = range(0, 12 * stride + 10).map((n) => post(n, 0)[0]);
      assert.deepEqual(
        all.filter((text) => !kept.includes(text)),
        [],
      );
    });
  }
}

const sentence = (n) =>
  `${range(n * 4, 4)
    .map(word)
    .join(" ")}.`;
const LIVE_BLOGS = {
  "one post at a time": (tick) => ["Live", sentence(tick)],
  "all its posts at once": (tick) => ["Live", ...range(tick * 5, 5).map(sentence)],
  "posts under one label": (tick) => ["Live", `Latest | ${sentence(tick)}`],
  "posts that open alike": (tick) => ["Live", `Election 2026: ${sentence(tick)}`],
  "posts beside a clock": (tick) => ["Live", sentence(tick), "The time is", `12:${tick}`],
  "the same posts in turn": (tick) => ["Live", sentence(tick % 5)],
  "posts in Chinese": (tick) => ["Live", String.fromCodePoint(...range(0x4e00 + tick * 9, 9))],
};
for (const [name, view] of Object.entries(LIVE_BLOGS)) {
  test(`a live blog that replaces ${name}, by itself, loses none`, () => {
    const posts = (texts) => new Set(texts.filter((text) => !text.startsWith("12:")));
    assert.deepEqual(posts(keptOf(view, times(20, "nothing"))), posts(range(0, 21).flatMap(view)));
  });
}

test("sentences without spaces are not alike for holding a number", () => {
  const view = (tick) => [["洪水发生在1953年的夜里。"], ["订阅只要每月30元就可以。"]][tick];
  assert.equal(keptOf(view, ["nothing"]).length, 2);
});

test("an article that gives way to a teaser or to scrambled text is kept", () => {
  const article = ["In 1953 the sea came over the wall at night.", "Nobody had been warned of it."];
  for (const wall of [
    ["In 1953 the sea came over…"],
    ["Xq zzvk wpt rrm fjau oqnb lle hhsy pw dkqzm.", "Vvq ppzr wk qqun mmz."],
  ]) {
    const view = (tick) => [["Loading…"], article, wall][tick];
    assert.deepEqual(keptOf(view, times(2, "nothing")), [...article, ...wall]);
  }
});
