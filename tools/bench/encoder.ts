// The encoder beside onnxruntime-web, and the vector search beside two libraries, in Chromium.

import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { loadBuild } from "../../extension/engine/encoder/load.ts";
import { modelFile, ONNX_EXPORT, packedModels } from "../../scripts/build/models.ts";
import { buildPackage } from "../../scripts/build/wasm.ts";
import { findChromium } from "../../scripts/support/chromium.ts";
import { median, printTable, type Table } from "../../scripts/support/figures.ts";
import { generatedDir, root } from "../../scripts/support/paths.ts";
import { say } from "../../scripts/support/run.ts";
import { startSites } from "../../scripts/support/sites.ts";
import type { Sample } from "./encoder/contenders.ts";
import { realVectors, STORED } from "./encoder/real-vectors.ts";
import type { Measurements } from "./encoder/worker.ts";

const ORIGIN = "https://bench.test";
const ROUNDS = 40;
const COLD_STARTS = 7;
const PROSE =
  "The harbour master keeps a ledger of every vessel that shelters behind the breakwater, " +
  "noting its draught, its cargo and the hour at which the tide lets it leave. ";

buildPackage({ name: "bench", crate: "retrace-bench" });
const { embedder } = await packedModels();
const vectors = realVectors(embedder);
const generated = (name: string, suffix: string): string => join(generatedDir, name, name + suffix);
const ort = join(root, "node_modules/onnxruntime-web/dist");
const sqliteVec = join(root, "node_modules/sqlite-vec-wasm-demo");
const files = {
  "/encoder_bg.wasm": generated("encoder", "_bg.wasm"),
  "/encoder-relaxed_bg.wasm": generated("encoder-relaxed", "_bg.wasm"),
  "/embedder.bin": embedder,
  "/ort.js": join(ort, "ort.wasm.bundle.min.mjs"),
  "/ort.wasm": join(ort, "ort-wasm-simd-threaded.wasm"),
  "/model.onnx": await modelFile(ONNX_EXPORT, "onnx/model_quantized.onnx"),
  "/bench.js": generated("bench", ".js"),
  "/bench_bg.wasm": generated("bench", "_bg.wasm"),
  "/sqlite-vec.js": join(sqliteVec, "sqlite3.mjs"),
  "/sqlite3.wasm": join(sqliteVec, "sqlite3.wasm"),
  "/stored": vectors.stored,
  "/queries": vectors.queries,
};

const sites = await startSites();
// Isolation gives a clock that is precise to microseconds.
const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};
sites.serve(`${ORIGIN}/`, "<!doctype html>", ISOLATED);
function serve(path: string, content: () => Uint8Array | undefined): void {
  const type = path.endsWith(".js") ? "text/javascript" : "application/wasm";
  const headers = { ...ISOLATED, "content-type": type };
  sites.serve(ORIGIN + path, (_, response) => response.writeHead(200, headers).end(content()));
}
for (const [path, file] of Object.entries(files)) serve(path, () => readFileSync(file));
for (const [path, entry] of Object.entries({
  "/worker.js": "tools/bench/encoder/worker.ts",
  "/hnswlib.js": "node_modules/hnswlib-wasm/dist/hnswlib.js",
  "/load.js": "extension/engine/encoder/load.ts",
})) {
  const bundled = await build({
    entryPoints: [join(root, entry)],
    bundle: true,
    format: "esm",
    write: false,
  });
  serve(path, () => bundled.outputFiles[0]?.contents);
}

/** Each measurement gets a new browser, so that nothing is compiled already. */
async function measure<K extends keyof Measurements>(
  name: K,
  ...args: Parameters<Measurements[K]>
): Promise<Awaited<ReturnType<Measurements[K]>>> {
  // A temporary profile, because a private window keeps its files in memory.
  const browser = await chromium.launchPersistentContext("", {
    executablePath: findChromium(),
    args: [
      `--host-resolver-rules=${sites.resolverRules}`,
      "--ignore-certificate-errors",
      "--no-proxy-server",
      "--disable-gpu",
    ],
  });
  try {
    const page = await browser.newPage();
    await page.goto(ORIGIN);
    const [worker] = await Promise.all([
      page.waitForEvent("worker"),
      page.evaluate(`new Promise((onmessage, onerror) => {
        globalThis.worker = Object.assign(new Worker("worker.js", { type: "module" }), { onmessage, onerror });
      })`),
    ]);
    return await worker.evaluate<Awaited<ReturnType<Measurements[K]>>>(
      `${name}(...${JSON.stringify(args)})`,
    );
  } finally {
    await browser.close();
  }
}

const tokenizer = await loadBuild("encoder", readFileSync(files["/encoder_bg.wasm"]), [
  readFileSync(embedder),
]);

function sampleOf(tokens: number): Sample {
  for (let text = PROSE.repeat(5); text; text = text.slice(0, -1)) {
    const ids = [101, ...tokenizer.pieces(text, 256), 102];
    if (ids.length === tokens) return { text, ids };
  }
  throw new Error(`No start of the sample text has ${tokens} tokens`);
}

const table: Table = {};
function compare(label: string, ours: number[], peer: number[], goal?: number): void {
  table[label] = {
    "Retrace, ms": median(ours),
    "peer, ms": median(peer),
    "times as fast": median(peer) / median(ours),
    goal,
  };
}

say("Embedding, beside onnxruntime-web");
const [passage, query] = [sampleOf(128), sampleOf(16)];
for (const [index, times] of (await measure("warm", [passage, query], ROUNDS)).entries()) {
  const label = index === 0 ? "128-token passage" : "16-token query";
  compare(label, times.relaxed, times.peer, 2);
  compare(`${label}, plain SIMD`, times.plain, times.peer);
}

say("Cold starts");
const starts: Record<"relaxed" | "peer", number[]> = { relaxed: [], peer: [] };
for (let round = 0; round < COLD_STARTS; round++) {
  for (const name of ["relaxed", "peer"] as const)
    starts[name].push(...(await measure("cold", name, query)));
}
compare("Cold start to the first vector", starts.relaxed, starts.peer, 8);

say("Vector search, beside sqlite-vec and hnswlib");
const scans = await measure("scan");
sites.close();

const kilobytes = (path: keyof typeof files): string =>
  `${Math.round(statSync(files[path]).size / 1000)} KB`;
printTable(`Medians, one thread each, on ${cpus()[0]?.model}`, table);
console.log(
  `WASM: Retrace ${kilobytes("/encoder-relaxed_bg.wasm")}, onnxruntime-web ${kilobytes("/ort.wasm")}`,
);

const shipped = median(scans[0]?.times ?? []);
const rows = scans.map(({ name, times, recall, buildTime }) => [
  name,
  {
    "median, ms": median(times),
    "recall@10": recall,
    "times Retrace's time": median(times) / shipped,
    "storing, s": buildTime / 1_000,
  },
]);
printTable(`Top 20 of ${STORED.toLocaleString("en")} vectors`, Object.fromEntries(rows));
console.log("Retrace's goals: a recall of 0.98, and 100 times the speed of the loop.");
