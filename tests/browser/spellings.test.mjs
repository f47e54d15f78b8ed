// Commands, scripts, hyphens, compounds and dates, as they are typed into the built extension.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { launch, outsideData } from "../support/browser.mjs";
import { row, search } from "../support/library.mjs";

process.env.TZ = "America/New_York";
const retrace = await launch();
await retrace.onboard();

/** A query, the text that it finds, and what is marked there. */
const CASES = [
  ["unzip -qq photos.zip", "Open it with unzip -qq photos.zip first", "unzip -qq photos zip"],
  ["-sh: pnpm: missing", "All it printed was -sh: pnpm: missing", "-sh pnpm missing"],
  ["حديقة", "جلسنا في الحديقة طويلا", "الحديقة"],
  ["کباب ایرانی", "طرز تهيه كباب ايراني", "كباب ايراني"],
  ["ebike", "An e-bike for the hills", "e-bike"],
  ["check-list", "A checklist for moving house", "checklist"],
  ["obriens", "Lunch at O’Brien’s on the quay", "O’Brien’s"],
  ["Schlüssel", "Der Drehmomentschlüssel klickt", "Drehmomentschlüssel"],
  ["Erklärung", "Die Einkommen\u00adsteuer\u00aderklärung wartet", "erklärung"],
];
const items = CASES.map(([, text], at) => ({ url: `https://own.example/${at}`, title: "A", text }));
await retrace.request("add", { items });

const found = async (query, mode = "words") =>
  (await retrace.request("search", { query, mode })).hits.map(({ url }) => url);

test("each spelling finds its item first, and is marked in the excerpt", async () => {
  await retrace.settled();
  const page = await retrace.open("popup.html");
  for (const [at, [query, text, marked]] of CASES.entries()) {
    assert.equal((await found(query))[0], items[at].url, query);
    assert.equal((await found(query, "auto"))[0], items[at].url, query);
    await search(page, query);
    const marks = await row(page, text.slice(-5)).first().locator("mark").allTextContents();
    assert.equal(marks.join(" "), marked, query);
  }
});

test("a dash still excludes, even a flag that is not beside the same word", async () => {
  for (const query of ["photos -unzip", "open -qq", "hills -bike"]) {
    assert.deepEqual(await found(query), [], query);
  }
});

test("a day begins at the midnight that it had, in summer and in winter", async () => {
  for (const [day, offset] of [
    ["2024-07-04", "-04:00"],
    ["2024-01-04", "-05:00"],
  ]) {
    const midnight = Date.parse(`${day}T00:00${offset}`);
    const [late, early] = [-1, 1].map((side) => ({
      url: `https://d${day}.example/${side}`,
      title: "Fireworks",
      text: `Rockets ${side}`,
      time: midnight + side * 1_800_000,
    }));
    await retrace.request("add", { items: [late, early] });
    assert.deepEqual(await found(`site:d${day}.example after:${day}`), [early.url]);
    assert.deepEqual(await found(`site:d${day}.example before:${day}`), [late.url]);
    const days = await retrace.request("activity", { filter: { site: `d${day}.example` } });
    assert.deepEqual(
      days.map((counted) => counted.day),
      [day, day.replace(/4$/, "3")],
    );
  }
});

const reported = outsideData("failing-inputs/search-items.json");
test("the reported searches find their items", { skip: reported.skip }, async () => {
  await retrace.request("add", { items: JSON.parse(readFileSync(reported.path, "utf8")) });
  await retrace.settled();
  for (const [query, ...numbers] of [
    ["tar -xzf backup.tgz", 9],
    ["-bash: rsync: command not found", 10],
    ["سفينة", 1],
    ["کیک شکلاتی", 2],
    ["wifi", 3, 4],
    ["wi-fi", 3, 4],
    ["omalleys", 6],
    ["Netzgerät", 7],
    ["Abrechnung", 8],
  ]) {
    for (const mode of ["words", "auto"]) {
      const { hits } = await retrace.request("search", { query, mode, limit: numbers.length });
      const expected = numbers.map((number) => `https://notes.example/${number}`);
      assert.deepEqual(hits.map(({ url }) => url).sort(), expected, `${mode}: ${query}`);
      assert.ok(
        hits.every(({ marks, weak }) => marks.length > 0 && !weak),
        `${mode}: ${query}`,
      );
    }
  }
});
