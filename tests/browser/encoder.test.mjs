// Both SIMD builds, and the pool with real workers, inside a copy of the built extension.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { build } from "esbuild";
import { loadBuild } from "../../extension/engine/encoder/load.ts";
import { extensionDir, root } from "../../scripts/support/paths.ts";
import { launch } from "../support/browser.mjs";
import { PAIRS, TEXTS } from "../support/encoder-texts.mjs";

const extension = mkdtempSync(join(tmpdir(), "retrace-encoder-"));
cpSync(extensionDir, extension, { recursive: true });
const entryPoints = ["load", "pool"].map((name) =>
  join(root, `extension/engine/encoder/${name}.ts`),
);
await build({ entryPoints, outdir: extension, bundle: true, format: "esm" });
const { control: page } = await launch({ extension });
after(() => rmSync(extension, { recursive: true }));

const read = (path) => readFileSync(join(extension, path));
const inNode = (role) =>
  loadBuild("encoder", read("encoder_bg.wasm"), [read(`models/${role}.bin`)]);
const [embedder, reranker] = [await inNode("embedder"), await inNode("reranker")];
const vectorsOf = (texts) => texts.flatMap((text) => [...embedder.embed(text)]);

await page.evaluate(async () => {
  const { EncoderPool } = await import("/pool.js");
  globalThis.pool = new EncoderPool(4);
});

function embedInNewWorker(text) {
  return page.evaluate(async (query) => {
    pool.close();
    return [...(await pool.embedQuery(query))];
  }, text);
}

async function withFile(path, bytes, check) {
  const original = read(path);
  if (bytes) writeFileSync(join(extension, path), bytes);
  else rmSync(join(extension, path));
  await check().finally(() => writeFileSync(join(extension, path), original));
}

for (const [name, simdKernels] of Object.entries({
  encoder: ["simd"],
  "encoder-relaxed": ["relaxed-fused", "relaxed-narrow", "simd"],
})) {
  test(`each kernel of ${name} gives the same bits as the scalar twin`, async () => {
    const texts = [...TEXTS.slice(0, 8), TEXTS.at(-1)];
    const compute = async ([name, texts]) => {
      const { BUILDS, loadBuild } = await import("/load.js");
      const { body } = await fetch("models/embedder.bin");
      const encoder = await loadBuild(name, `${name}_bg.wasm`, body);
      return BUILDS[name].Encoder.kernels().map((kernel) => {
        encoder.useKernel(kernel);
        return [kernel, texts.flatMap((text) => [...encoder.embed(text)])];
      });
    };
    const { scalar, ...simd } = Object.fromEntries(await page.evaluate(compute, [name, texts]));
    assert.deepEqual(scalar, vectorsOf(texts));
    assert.deepEqual(Object.keys(simd).sort(), simdKernels);
    for (const kernel of simdKernels) assert.deepEqual(simd[kernel], scalar, kernel);
  });
}

test("the pool answers a query and a pair in the middle of a backlog", async () => {
  const passages = Array.from({ length: 100 }, (_, index) => `${index} herons`);
  const work = async ([passages, pair]) => {
    let backlogDone = false;
    const backlog = pool.embedPassages(passages).finally(() => {
      backlogDone = true;
    });
    const query = [...(await pool.embedQuery("otter"))];
    return { query, backlogDone, logit: await pool.rerank(...pair), backlog: [...(await backlog)] };
  };
  assert.deepEqual(await page.evaluate(work, [passages, PAIRS[0]]), {
    query: vectorsOf(["otter"]),
    backlogDone: false,
    logit: reranker.rerank(...PAIRS[0]),
    backlog: vectorsOf(passages),
  });
});

test("the relaxed build is used, and the plain one where the browser refuses that", async () => {
  const check = async () => assert.deepEqual(await embedInNewWorker("otter"), vectorsOf(["otter"]));
  await withFile("encoder_bg.wasm", undefined, check);
  await withFile("encoder-relaxed_bg.wasm", Buffer.from("\0asm\x01\0\0\0\xff", "latin1"), check);
});

test("a missing or damaged file gives a clear error, and the next call works", async () => {
  const model = "models/embedder.bin";
  for (const [path, bytes, message] of [
    [model, undefined, /The local model failed: models\/embedder.bin is missing/],
    [model, read(model).subarray(0, 4096), /the model file has 4096 bytes instead of/],
    ["encoder-worker.js", undefined, /its worker could not start/],
  ]) {
    await withFile(path, bytes, () => assert.rejects(embedInNewWorker("otter"), message));
    const vector = await page.evaluate(async () => [...(await pool.embedQuery("otter"))]);
    assert.deepEqual(vector, vectorsOf(["otter"]));
  }
});

test("the models ship with their licence and credit", () => {
  assert.match(read("models/LICENSE.txt").toString(), /Apache License\s+Version 2.0/);
  assert.match(read("models/NOTICE.txt").toString(), /all-MiniLM-L6-v2.*ms-marco-MiniLM-L6-v2/s);
});
