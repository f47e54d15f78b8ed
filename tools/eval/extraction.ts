// Scores page extraction against pages with known text, and times it, beside Readability and defuddle.
// Usage: npm run eval:extraction -- [--each] [--kind KIND] [ARTICLES_DIR]

import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium, type Page } from "playwright-core";
import { findChromium } from "../../scripts/support/chromium.ts";
import { dataDir } from "../../scripts/support/paths.ts";
import { type Extraction, extractors } from "./extraction/extractors.ts";
import { type LabelledPage, pageSets } from "./extraction/sets.ts";

interface Result extends Extraction {
  precision: number;
  recall: number;
  /** The recall of the main and the secondary text together. */
  searchable: number;
}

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
  const wanted = shingles(truth);
  const shared = (found: Map<string, number>): number =>
    sum([...found].map(([key, count]) => Math.min(count, wanted.get(key) ?? 0)));
  const main = shingles(extraction.text);
  const all = shingles(`${extraction.text} ${extraction.secondary ?? ""}`);
  return {
    ...extraction,
    precision: shared(main) / (sum(main.values()) || 1),
    recall: shared(main) / (sum(wanted.values()) || 1),
    searchable: shared(all) / (sum(wanted.values()) || 1),
  };
}

function summary(results: Result[]): Record<string, number> {
  const mean = (key: "precision" | "recall" | "searchable"): number =>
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
    searchable: Number(mean("searchable").toFixed(3)),
    "median ms": quantile("totalMs", 0.5),
    "slowest ms": quantile("totalMs", 1),
    "longest task ms": quantile("longestTaskMs", 1),
  };
}

/** The pages name live scripts and trackers, so nothing but the page itself is loaded. */
async function show(page: Page, url: string, body: string | Buffer): Promise<void> {
  const headers = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
  };
  await page.unrouteAll();
  await page.route("**/*", (route) => route.abort());
  await page.route("**/*", (route) => route.fulfill({ headers, body }), { times: 1 });
  await page.goto(url);
}

/** Reads the labelled elements, then takes away what labels them, so that no extractor can use it. */
const READ_LABELS = `(selector) => {
  const labelled = [...document.querySelectorAll(selector)];
  const buttons = [...document.querySelectorAll("button:not([hidden])")];
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  for (const button of buttons) button.hidden = true;
  const text = labelled.map((element) => element.innerText).join("\\n");
  for (const button of buttons) button.hidden = false;
  for (const element of labelled) {
    element.removeAttribute("data-main");
    if (selector !== "main") continue;
    const plain = document.createElement("div");
    plain.append(...element.childNodes);
    element.replaceWith(plain);
  }
  return text;
}`;

async function truthOf(page: Page, { truth }: LabelledPage): Promise<string> {
  if ("text" in truth) return truth.text;
  return page.evaluate<string>(`(${READ_LABELS})(${JSON.stringify(truth.selector)})`);
}

const { values, positionals } = parseArgs({
  options: { each: { type: "boolean" }, kind: { type: "string" } },
  allowPositionals: true,
});
const sets = pageSets(positionals[0] ?? join(dataDir, "pages"));
if (values.kind && !sets[values.kind])
  throw new Error(`--kind is one of: ${Object.keys(sets).join(", ")}`);

const scripts = await extractors();
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
try {
  const page = await browser.newPage({ offline: true });
  for (const [kind, load] of Object.entries(sets)) {
    const pages = (values.kind ?? kind) === kind ? load() : [];
    if (pages.length === 0) continue;
    const results = new Map(scripts.map(([name]) => [name, [] as Result[]]));
    for (const labelled of pages) {
      await show(page, labelled.url, labelled.html);
      const truth = await truthOf(page, labelled);
      // A page that the user is looking at has been laid out already.
      await page.evaluate("document.body.offsetHeight");
      const line = [labelled.id];
      for (const [name, script] of scripts) {
        const result = score(await page.evaluate<Extraction>(script), truth);
        results.get(name)?.push(result);
        line.push(`${name} P ${result.precision.toFixed(2)} R ${result.recall.toFixed(2)}`);
      }
      if (values.each) console.log(line.join("  "));
    }
    console.log(`${kind}: ${pages.length} pages`);
    console.table(Object.fromEntries([...results].map(([name, all]) => [name, summary(all)])));
  }
} finally {
  await browser.close();
}
