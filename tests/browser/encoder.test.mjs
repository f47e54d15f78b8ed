// Both SIMD builds, and the real workers, inside a copy of the built extension.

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
const entryPoints = [join(root, "extension/engine/encoder/load.ts")];
await build({ entryPoints, outdir: extension, bundle: true, format: "esm" });
const retrace = await launch({ extension });
const page = retrace.control;
after(() => rmSync(extension, { recursive: true }));

const read = (path) => readFileSync(join(extension, path));
const inNode = (role) =>
  loadBuild("encoder", read("encoder_bg.wasm"), [read(`models/${role}.bin`)]);
const [embedder, reranker] = [await inNode("embedder"), await inNode("reranker")];
const vectorsOf = (texts) => texts.flatMap((text) => [...embedder.embed(text)]);

function inNewWorker(name, task) {
  const perform = ([name, task]) => {
    const worker = new Worker("encoder-worker.js", { type: "module", name });
    worker.postMessage(task);
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) =>
        data !== "loading" && resolve(data.error ?? [...data.values]);
    }).finally(() => worker.terminate());
  };
  return page.evaluate(perform, [name, task]);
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

test("a worker scores a pair as the module does", async () => {
  const [query, passage] = PAIRS[0];
  assert.deepEqual(await inNewWorker("reranker", { query, passage }), [
    reranker.rerank(query, passage),
  ]);
});

test("a worker reads the token table from a copy, which it makes again if it is not whole", async () => {
  const [model, table] = [await inNode("multilingual"), read("models/multilingual.tokens")];
  const [text, width] = [TEXTS.at(-2), model.tableRowBytes()];
  const rows = [...model.tableRows(text)].map((at) => table.subarray(at * width, (at + 1) * width));
  const expected = [...model.embed(text, Buffer.concat(rows))];
  const embed = () => inNewWorker("multilingual", { text });
  await withFile("models/multilingual.tokens", table.subarray(0, 4096), async () =>
    assert.match(await embed(), /could not be copied whole/),
  );
  assert.deepEqual(await Promise.all([embed(), embed()]), [expected, expected]);
  await withFile("models/multilingual.tokens", undefined, async () =>
    assert.deepEqual(await embed(), expected),
  );
});

test("the relaxed build is used, and the plain one where the browser refuses that", async () => {
  const check = async () =>
    assert.deepEqual(await inNewWorker("embedder", { text: "otter" }), vectorsOf(["otter"]));
  await withFile("encoder_bg.wasm", undefined, check);
  await withFile("encoder-relaxed_bg.wasm", Buffer.from("\0asm\x01\0\0\0\xff", "latin1"), check);
});

test("a missing or damaged file gives a clear error, and the next call works", async () => {
  const model = "models/embedder.bin";
  const url = "https://river.example/";
  await retrace.request("add", { items: [{ url, title: "Otter", text: "An otter swims." }] });
  await retrace.settled();
  const search = () => retrace.request("search", { query: "otter", mode: "meaning" });
  for (const [path, bytes, message] of [
    [model, undefined, /The local model failed: models\/embedder.bin is missing/],
    [model, read(model).subarray(0, 4096), /the model file has 4096 bytes instead of/],
    ["encoder-worker.js", undefined, /its worker could not start/],
  ]) {
    await retrace.stopEngine();
    await withFile(path, bytes, () => assert.rejects(search(), message));
    assert.equal((await search()).hits[0].url, url);
  }
});

test("the models ship with their licence and credit", () => {
  assert.match(read("models/LICENSE.txt").toString(), /Apache License\s+Version 2.0/);
  assert.match(
    read("models/NOTICE.txt").toString(),
    /all-MiniLM-L6-v2.*granite.*ms-marco-MiniLM-L6-v2/s,
  );
});
