// The timeline at a length that no page could hold whole.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";
import { becomes, row, selected } from "../support/library.mjs";
import { dailyPages } from "../support/library-samples.mjs";

// In the panel, 150,000 entries are taller than the timeline lets its element be.
const [ITEMS, DAYS] = [150, 1000];
const visits = dailyPages(ITEMS, DAYS);

const retrace = await launch();
await retrace.onboard();
await retrace.request("configure", { settings: { embeddingPaused: true } });
await retrace.request("add", { items: visits });
const panel = await retrace.open("panel.html");
const list = panel.getByRole("listbox");

const heading = () => panel.locator(".pinned-day .day-heading").textContent();
const position = async () =>
  Number(await panel.locator('.row[aria-selected="true"]').getAttribute("aria-posinset"));

/** The rows that a person can see, as their place in the timeline and their title. */
async function inView() {
  await panel.locator(".row-pending").first().waitFor({ state: "detached" });
  return list.evaluate((scroller) => {
    const view = scroller.getBoundingClientRect();
    return [...scroller.querySelectorAll(".row")]
      .map((row) => ({ row, box: row.getBoundingClientRect() }))
      .filter(({ box }) => box.top >= view.top + 30 && box.bottom <= view.bottom + 1)
      .map(({ row }) => [Number(row.ariaPosInSet), row.querySelector(".row-title").textContent]);
  });
}

async function scrollTo(share) {
  await list.evaluate(async (scroller, share) => {
    scroller.scrollTop = scroller.scrollHeight * share;
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  }, share);
}

test("wherever it is scrolled, it shows the right entries from a small document", async () => {
  await row(panel, "Daily page 0").waitFor();
  assert.equal(await heading(), `Yesterday${ITEMS} items`);
  for (const share of [0.25, 0.5, 0.9, 1]) {
    await scrollTo(share);
    const rows = await inView();
    assert.ok(rows.length >= 8, `${rows.length} rows are in view`);
    for (const [place, title] of rows) assert.equal(title, `Daily page ${(place - 1) % ITEMS}`);
    assert.ok(Math.abs(rows[0][0] / (ITEMS * DAYS) - share) < 0.001);
    assert.ok((await panel.locator("*").count()) < 1500);
  }
  assert.equal((await inView()).at(-1)[0], ITEMS * DAYS);
  assert.ok((await list.evaluate((scroller) => scroller.scrollHeight)) <= 6_000_000);
});

test("the keyboard reaches both ends, and keeps the selected row in view", async () => {
  for (const [key, place] of [
    ["End", ITEMS * DAYS],
    ["PageUp", ITEMS * DAYS - 8],
    ["Home", 1],
    ["ArrowDown", 2],
  ]) {
    await list.press(key);
    await becomes(position, place);
    assert.ok((await inView()).some(([shown]) => shown === place));
  }
});

test("the activity chart jumps to a date, by pointer and by keyboard", async () => {
  const chart = panel.getByRole("slider", { name: "Jump to a date" });
  await chart.click();
  const day = DAYS - Number(await chart.getAttribute("aria-valuenow"));
  assert.ok(Math.abs(day - DAYS / 2) < 50, `day ${day}`);
  await becomes(position, day * ITEMS + 1);
  await chart.press("ArrowLeft");
  await becomes(position, (day + 1) * ITEMS + 1);
  assert.equal((await inView())[0][0], (day + 1) * ITEMS + 1);
  const date = new Date(visits[0].alsoSeen[day]);
  const named = date.toLocaleDateString("en-US", { month: "long", day: "numeric" });
  assert.ok((await heading()).includes(named), named);
});

test("an item that arrives moves neither the view nor the selection", async () => {
  const [before, chosen] = [await inView(), await selected(panel).textContent()];
  await retrace.request("add", { items: [{ url: "https://new.example/", title: "Just now" }] });
  await becomes(
    inView,
    before.map(([place, title]) => [place + 1, title]),
  );
  assert.equal(await selected(panel).textContent(), chosen);
  await scrollTo(0);
  await row(panel, "Just now").waitFor();
});

test("a range is selected across entries that were never on screen", async () => {
  await row(panel, "Just now").locator(".row-lead").click();
  await scrollTo(0.005);
  const [[place]] = await inView();
  await panel.locator(`[aria-posinset="${place}"]`).click({ modifiers: ["Shift"] });
  await panel.getByText(`${ITEMS + 1} selected`).waitFor();
});
