// Scrolls the timeline at 1,000 items and at 100,000, in one browser, and prints the ratios.

import type { Page } from "playwright-core";
import { median, percentile, printTable } from "../../scripts/support/figures.ts";
import { Retrace } from "../../scripts/support/retrace.ts";

const SIZES = [1_000, 100_000];
const BATCH = 2_000;
const ITEMS_A_DAY = 100;
const FRAMES = 240;
const PIXELS_A_FRAME = 100;
const JUMPS = 15;

async function fill(retrace: Retrace, from: number, to: number): Promise<void> {
  const now = Date.now();
  for (let start = from; start < to; start += BATCH) {
    const items = Array.from({ length: Math.min(BATCH, to - start) }, (_, step) => ({
      url: `https://site-${(start + step) % 300}.example/pages/${start + step}`,
      title: `The title of page ${start + step}`,
      time: Math.round(now - ((start + step) * 86_400_000) / ITEMS_A_DAY),
    }));
    await retrace.request("add", { items });
  }
}

/** Runs in the page: scrolls to each position in turn, and times each step. */
async function scrollThrough(plan: {
  positions: number[];
  untilFilled: boolean;
}): Promise<number[]> {
  const list = document.querySelector(".timeline-scroller");
  const times: number[] = [];
  for (const top of plan.positions) {
    const start = performance.now();
    list?.scrollTo({ top });
    do await new Promise(requestAnimationFrame);
    while (plan.untilFilled && list?.querySelector(".row-pending"));
    times.push(performance.now() - start);
  }
  return times;
}

async function measure(retrace: Retrace): Promise<Record<string, number>> {
  const tab: Page = await retrace.open("app.html");
  await tab.locator(".row").first().waitFor();
  const steps = (count: number, place: (step: number) => number): number[] =>
    Array.from({ length: count }, (_, step) => place(step + 1));
  const frames = await tab.evaluate(scrollThrough, {
    positions: steps(FRAMES, (step) => step * PIXELS_A_FRAME),
    untilFilled: false,
  });
  const elements = await tab.locator(".timeline *").count();
  const height = await tab.locator(".timeline-scroller").evaluate((list) => list.scrollHeight);
  const jumps = await tab.evaluate(scrollThrough, {
    positions: steps(JUMPS, (step) => ((step * 0.382) % 1) * height),
    untilFilled: true,
  });
  await tab.close();
  return {
    "Frame while scrolling, median (ms)": median(frames),
    "Frame while scrolling, p95 (ms)": percentile(frames, 0.95),
    "Jump until rows show, median (ms)": median(jumps),
    "Elements in the timeline": elements,
  };
}

const retrace = await Retrace.launch();
try {
  await retrace.onboard();
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  const runs: Record<string, number>[] = [];
  for (const [index, size] of SIZES.entries()) {
    await fill(retrace, SIZES[index - 1] ?? 0, size);
    runs.push(await measure(retrace));
  }
  const [small = {}, large = {}] = runs;
  const rows = Object.entries(small).map(([name, before]) => {
    const after = large[name] ?? Number.NaN;
    return [name, { "1,000 items": before, "100,000 items": after, Ratio: after / before }];
  });
  printTable("Timeline", Object.fromEntries(rows));
} finally {
  await retrace.close();
}
