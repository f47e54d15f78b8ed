// The index beside MiniSearch, FlexSearch and SQLite FTS5, in one Chromium. See docs/figures.md.

import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { buildPackage } from "../../scripts/build/wasm.ts";
import { findChromium } from "../../scripts/support/chromium.ts";
import { median, percentile, printTable, type Table } from "../../scripts/support/figures.ts";
import { generatedDir, root } from "../../scripts/support/paths.ts";
import { Random } from "../../scripts/support/random.ts";
import { say } from "../../scripts/support/run.ts";
import type { Document, Query, QueryKind } from "./index/contender.ts";
import { documents, queries } from "./index/corpus.ts";
import type { Measure, Round, Samples } from "./index/page.ts";

const ROUNDS = 3;
const QUERIES_PER_ROUND = 150;
const CHANGES_PER_ROUND = 2;
const ENGINES: Record<string, string> = {
  product: "Retrace",
  module: "Index module",
  minisearch: "MiniSearch",
  flexsearch: "FlexSearch",
  sqlite: "FTS5",
};
const WITHOUT_FUZZY = ["flexsearch", "sqlite"];

const p95 = (samples: number[]): number => percentile(samples, 0.95);
const megabytes = (samples: number[]): number => median(samples) / 1e6;
/** A label, what it sums up and how, and the goal against MiniSearch. */
const ROWS: [string, Measure, (samples: number[]) => number, number?][] = [
  ["Build, ms", "build", median, 5],
  ["Whole words, median ms", "exact", median],
  ["Whole words, p95 ms", "exact", p95],
  ["Prefix, p95 ms", "prefix", p95],
  ["Prefix and fuzzy, p95 ms", "fuzzy", p95, 10],
  ["Open and first query, ms", "open", median, 30],
  ["The same from a new worker, ms", "start", median],
  ["Save one change, ms", "change", median, 50],
  ["Memory once open, MB", "memory", megabytes, 5],
  ["Stored, MB", "stored", megabytes],
];

/** An extension of its own, because only one has `chrome.storage`. */
async function writeExtension(outdir: string, corpus: Document[]): Promise<void> {
  const source = join(import.meta.dirname, "index");
  const entryPoints = Object.keys(ENGINES).map((name) => join(source, `workers/${name}.ts`));
  entryPoints.push(join(source, "page.ts"));
  await build({ entryPoints, outdir, entryNames: "[name]", bundle: true, format: "esm" });
  for (const folder of [join(root, "dist/index"), join(generatedDir, "bench")]) {
    cpSync(folder, outdir, { recursive: true });
  }
  cpSync(
    new URL(import.meta.resolve("@sqlite.org/sqlite-wasm/sqlite3.wasm")),
    join(outdir, "sqlite3.wasm"),
  );
  const manifest = {
    manifest_version: 3,
    name: "Index benchmark",
    version: "1",
    permissions: ["storage", "unlimitedStorage"],
    background: { service_worker: "empty.js" },
    content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'" },
    // Isolation gives a clock that is precise to microseconds, and the means to measure memory.
    cross_origin_opener_policy: { value: "same-origin" },
    cross_origin_embedder_policy: { value: "require-corp" },
  };
  writeFileSync(join(outdir, "manifest.json"), JSON.stringify(manifest));
  writeFileSync(join(outdir, "empty.js"), "");
  writeFileSync(join(outdir, "page.html"), '<script type="module" src="page.js"></script>');
  writeFileSync(join(outdir, "documents.json"), JSON.stringify(corpus));
}

function planRound(corpus: Document[], random: Random): Round {
  const some = (kind: QueryKind, count = QUERIES_PER_ROUND): Query[] =>
    queries(corpus, kind, count, random);
  const changed = (): Document => ({ ...random.pick(corpus), text: random.pick(corpus).text });
  return {
    engines: Object.keys(ENGINES),
    first: some("prefix", 1)[0] as Query,
    warmUp: [...some("exact", 50), ...some("prefix", 50), ...some("fuzzy", 50)],
    queries: { exact: some("exact"), prefix: some("prefix"), fuzzy: some("fuzzy") },
    changes: Array.from({ length: CHANGES_PER_ROUND }, changed),
  };
}

async function measure(scratch: string, corpus: Document[]): Promise<Samples> {
  const extension = join(scratch, "extension");
  await writeExtension(extension, corpus);
  const browser = await chromium.launchPersistentContext(join(scratch, "profile"), {
    executablePath: findChromium(),
    args: [
      `--disable-extensions-except=${extension}`,
      `--load-extension=${extension}`,
      "--enable-blink-features=ForceEagerMeasureMemory",
      "--disable-gpu",
    ],
  });
  try {
    const worker = browser.serviceWorkers()[0] ?? (await browser.waitForEvent("serviceworker"));
    const page = await browser.newPage();
    await page.goto(new URL("page.html", worker.url()).href);
    const random = new Random(2);
    const rounds = Array.from({ length: ROUNDS }, () => planRound(corpus, random));
    return await page.evaluate(`play(${JSON.stringify(rounds)})`);
  } finally {
    await browser.close();
  }
}

function report(samples: Samples): void {
  const [figures, ratios]: [Table, Table] = [{}, {}];
  for (const [label, measure, sumUp, goal] of ROWS) {
    const figure = (engine: string): number | undefined =>
      measure === "fuzzy" && WITHOUT_FUZZY.includes(engine)
        ? undefined
        : sumUp(samples[engine]?.[measure] ?? []);
    const ratio = (ours: string, peer: string): number | undefined =>
      figure(peer) && Number(figure(peer)) / Number(figure(ours));
    figures[label] = Object.fromEntries(
      Object.entries(ENGINES).map(([engine, name]) => [name, figure(engine)]),
    );
    ratios[label.replace(/,? (ms|MB)$/, "")] = {
      "MiniSearch / Retrace": ratio("product", "minisearch"),
      Goal: goal,
      "MiniSearch / module": ratio("module", "minisearch"),
      "FlexSearch / Retrace": ratio("product", "flexsearch"),
      "FTS5 / Retrace": ratio("product", "sqlite"),
    };
  }
  printTable("Measure", figures);
  printTable("Ratio (above 1, ours is better)", ratios);
}

buildPackage({ name: "bench", crate: "retrace-bench" });
say("Reading the Rust documentation");
const corpus = documents();
const size = corpus.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
say(
  `${corpus.length} documents of ${Math.round(size / 1e6)} MB, ${ROUNDS} rounds, on ${cpus()[0]?.model}`,
);
const scratch = mkdtempSync(join(tmpdir(), "retrace-bench-"));
try {
  report(await measure(scratch, corpus));
} finally {
  rmSync(scratch, { recursive: true, maxRetries: 5 });
}
