// Scores page extraction against saved pages with known text, and times it, beside Readability.
// Usage: npm run eval:extraction -- [--each] [DIR]

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { build } from "esbuild";
import { chromium, type Page } from "playwright-core";
import { findChromium } from "../../scripts/support/chromium.ts";
import { dataDir, root } from "../../scripts/support/paths.ts";

interface Extraction {
  text: string;
  totalMs: number;
  longestTaskMs: number;
}

interface Result extends Extraction {
  precision: number;
  recall: number;
}

/** Each sets `result`, and runs once in a fresh page, cold, as a content script does. */
const EXTRACTORS: Record<string, string> = {
  Retrace: `
    import { extract } from "./extension/content/page/extract.ts";
    import { runSlice } from "./extension/content/page/slices.ts";
    const work = extract(document), slices = [];
    let step;
    do {
      const start = performance.now();
      step = runSlice(work);
      slices.push(performance.now() - start);
    } while (!step.done);
    const totalMs = slices.reduce((sum, ms) => sum + ms);
    globalThis.result = { text: step.value.text, totalMs, longestTaskMs: Math.max(...slices) };`,
  Readability: `
    import { Readability } from "@mozilla/readability";
    const start = performance.now();
    const text = new Readability(document.cloneNode(true)).parse()?.textContent ?? "";
    const totalMs = performance.now() - start;
    globalThis.result = { text, totalMs, longestTaskMs: totalMs };`,
};

/** Counts the overlapping four-word sequences, as Scrapinghub's benchmark does. */
function shingles(text: string): Map<string, number> {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const counts = new Map<string, number>();
  for (let at = 0; at < Math.max(Math.sign(words.length), words.length - 3); at++) {
    const shingle = words.slice(at, at + 4).join(" ");
    counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  return counts;
}

function sum(values: Iterable<number>): number {
  return [...values].reduce((total, value) => total + value, 0);
}

function score(extraction: Extraction, truth: string): Result {
  const [found, wanted] = [shingles(extraction.text), shingles(truth)];
  const shared = sum([...found].map(([key, count]) => Math.min(count, wanted.get(key) ?? 0)));
  const shareOf = (all: Map<string, number>): number => shared / (sum(all.values()) || 1);
  return { ...extraction, precision: shareOf(found), recall: shareOf(wanted) };
}

function summary(results: Result[]): Record<string, number> {
  const mean = (key: "precision" | "recall"): number =>
    sum(results.map((result) => result[key])) / results.length;
  const quantile = (key: "totalMs" | "longestTaskMs", share: number): number => {
    const sorted = results.map((result) => result[key]).sort((a, b) => a - b);
    return Number(sorted[Math.ceil(share * (sorted.length - 1))]?.toFixed(1));
  };
  const [precision, recall] = [mean("precision"), mean("recall")];
  return {
    F1: Number(((2 * precision * recall) / (precision + recall)).toFixed(3)),
    precision: Number(precision.toFixed(3)),
    recall: Number(recall.toFixed(3)),
    "median ms": quantile("totalMs", 0.5),
    "slowest ms": quantile("totalMs", 1),
    "longest task ms": quantile("longestTaskMs", 1),
  };
}

async function bundled(contents: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    write: false,
  });
  return `${outputFiles[0]?.text}; result`;
}

/** The pages name live scripts and trackers, so nothing but the page itself is loaded. */
async function show(page: Page, url: string, body: Buffer): Promise<void> {
  const headers = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
  };
  await page.unrouteAll();
  await page.route("**/*", (route) => route.abort());
  await page.route("**/*", (route) => route.fulfill({ headers, body }), { times: 1 });
  await page.goto(url);
  // A page that the user is looking at has been laid out already.
  await page.evaluate("document.body.offsetHeight");
}

const { values, positionals } = parseArgs({
  options: { each: { type: "boolean" } },
  allowPositionals: true,
});
const folder = positionals[0] ?? join(dataDir, "pages");
const truthFile = join(folder, "ground-truth.json");
if (!existsSync(truthFile)) throw new Error(`${truthFile} is missing; see docs/figures.md`);
const truths: Record<string, { url: string; articleBody: string }> = JSON.parse(
  readFileSync(truthFile, "utf8"),
);

const extractors = await Promise.all(
  Object.entries(EXTRACTORS).map(async ([name, source]) => ({
    name,
    script: await bundled(source),
    results: [] as Result[],
  })),
);
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
try {
  const page = await browser.newPage({ offline: true });
  for (const [id, { url, articleBody }] of Object.entries(truths)) {
    await show(page, url, gunzipSync(readFileSync(join(folder, "html", `${id}.html.gz`))));
    const line = [id.slice(0, 8)];
    for (const { name, script, results } of extractors) {
      const result = score(await page.evaluate<Extraction>(script), articleBody);
      results.push(result);
      line.push(`${name} P ${result.precision.toFixed(2)} R ${result.recall.toFixed(2)}`);
    }
    if (values.each) console.log(line.join("  "));
  }
} finally {
  await browser.close();
}

const table = Object.fromEntries(extractors.map(({ name, results }) => [name, summary(results)]));
console.table(table);
const ratio = Number(table.Retrace?.["median ms"]) / Number(table.Readability?.["median ms"]);
console.log(`Main-thread time at the median: ${ratio.toFixed(2)} of Readability's`);
