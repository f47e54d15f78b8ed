// A memory typed in plain words: its chips, and what a click on one does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";
import { audit, becomes, box, row, search, titles } from "../support/library.mjs";

const DAY = 86_400_000;
const retrace = await launch();
await retrace.onboard();
const page = (url, title, text, days) => ({ url, title, text, time: Date.now() - days * DAY });
await retrace.request("add", {
  items: [
    page("https://loaf.example/a", "Rye starter", "Feed a sourdough starter with rye.", 60),
    page("https://crumb.example/b", "Cold proof", "Last week I read an article on sourdough.", 200),
    page("https://oven.example/c", "Steam", "Bake sourdough under a lid for steam.", 0),
    page("https://books.example/d", "The Last Year of the War", "A novel of two friends.", 0),
    page("https://past.example/e", "War diaries", "Letters from the war.", 365),
  ],
});
await retrace.settled();

const MEMORY = "that sourdough article I read a couple of months ago";
const first = async (tab) => (await titles(tab))[0];
const chips = (tab) => tab.locator(".chip bdi").allTextContents();

for (const surface of ["popup", "overlay"]) {
  test(`in the ${surface}, a chip prefers, and can be made strict or removed`, async () => {
    const tab = await retrace.open(`${surface}.html`);
    await search(tab, MEMORY);
    await becomes(() => chips(tab), ["article", "a couple of months ago", "that … I read"]);
    await becomes(() => first(tab), "Rye starter");
    assert.ok((await titles(tab)).includes("Steam"));
    assert.deepEqual(await row(tab, "Cold proof").locator("mark").allTextContents(), ["sourdough"]);
    await audit(tab, `chips-${surface}`);

    await tab.getByRole("button", { name: /^Show only: ?a couple of months ago/ }).click();
    await becomes(() => titles(tab), ["Rye starter"]);
    assert.match(await box(tab).inputValue(), /I read after:[\d-]+ before:[\d-]+$/);

    await search(tab, "sourdough last week");
    await tab.getByRole("button", { name: "Search “last week” as plain words" }).click();
    await becomes(() => chips(tab), []);
    await becomes(() => first(tab), "Cold proof");
    assert.equal(await tab.evaluate(() => document.activeElement.type), "search");
    await tab.close();
  });
}

test("a title competes, a time alone lists, and a bad operator is named", async () => {
  const tab = await retrace.open("panel.html");
  await search(tab, "the last year of the war");
  await becomes(() => first(tab), "The Last Year of the War");
  await search(tab, "vor zwei Monaten");
  await becomes(() => titles(tab), ["Rye starter"]);
  await search(tab, "sourdough after:whenever");
  await tab.getByText("“after:whenever” was not understood").waitFor();

  await retrace.request("add", {
    items: [page("https://loaf.example/a", "Rye starter", "Feed a sourdough starter with rye.", 0)],
  });
  await search(tab, "rye before: two weeks ago");
  await becomes(() => first(tab), "Rye starter");
  assert.notEqual(await row(tab, "Rye starter").locator(".row-date").textContent(), "Today");
});
