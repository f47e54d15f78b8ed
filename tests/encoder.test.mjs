// The encoder as WASM, against its references and the native build.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { loadBuild } from "../extension/engine/encoder/load.ts";
import { MODELS, modelFile, packedModels, runEncoder } from "../scripts/build/models.ts";
import { generatedDir } from "../scripts/support/paths.ts";
import { Bert, cosine, dot, onnxEmbedder, sumOf, tokenizer } from "./support/encoder-reference.mjs";
import { PAIRS, TEXTS, UNICODE_EDGES } from "./support/encoder-texts.mjs";

const scratch = mkdtempSync(join(tmpdir(), "retrace-encoder-"));
after(() => rmSync(scratch, { recursive: true }));

const models = await packedModels();
const wasm = readFileSync(join(generatedDir, "encoder/encoder_bg.wasm"));
const load = (...chunks) => loadBuild("encoder", wasm, chunks);
const embedder = await load(readFileSync(models.embedder));
const reranker = await load(readFileSync(models.reranker));

const pieces = (text) => [...embedder.pieces(text, 10_000)];
const referencePieces = (text) => tokenizer.encode(text, { add_special_tokens: false }).ids;
const referenceIds = (text) => [101, ...referencePieces(text).slice(0, 254), 102];

test("token ids equal the reference tokenizer's", () => {
  for (const text of [...TEXTS, ...UNICODE_EDGES]) {
    assert.deepEqual(pieces(text), referencePieces(text), text);
  }
});

test("each character of the common scripts is tokenized as the reference does it", () => {
  // Node.js and Rust may know different versions of Unicode, and these ranges are long settled.
  for (const [first, last] of [
    [0x0000, 0x052f], // Latin, Greek, Cyrillic
    [0x0900, 0x097f], // Devanagari
    [0x1e00, 0x27ff], // more Latin and Greek, punctuation, symbols
    [0x3000, 0xe0ff], // kana, ideographs, Hangul, lone surrogates, private use
    [0xfe00, 0xffff], // variation selectors, full-width forms
  ]) {
    for (let code = first; code <= last; code++) {
      const text = `a${String.fromCharCode(code)}b`;
      assert.deepEqual(pieces(text), referencePieces(text), `U+${code.toString(16)}`);
    }
  }
});

test("a marker such as [SEP] in a page is ordinary text", () => {
  assert.deepEqual(pieces("[SEP] [CLS]"), referencePieces("[ sep ] [ cls ]"));
});

test("vectors have unit length and a cosine of 0.99 with the reference model's", async (t) => {
  const reference = await onnxEmbedder();
  const cosines = [];
  for (const text of TEXTS) {
    const vector = embedder.embed(text);
    assert.ok(Math.abs(dot(vector, vector) - 1) < 1e-5);
    cosines.push(cosine(vector, await reference(referenceIds(text))));
    assert.ok(cosines.at(-1) >= 0.99, `${cosines.at(-1)} for ${text}`);
  }
  const mean = cosines.reduce((sum, value) => sum + value) / cosines.length;
  t.diagnostic(`cosine: mean ${mean.toFixed(4)}, least ${Math.min(...cosines).toFixed(4)}`);

  // This vouches for the textbook BERT, which the reranker is compared with.
  const ids = referenceIds(TEXTS[2]);
  const textbook = sumOf((await Bert.load(MODELS.embedder)).states(ids));
  assert.ok(cosine(textbook, await reference(ids)) > 0.999_999);
});

test("logits are within 0.3 of the unquantised reranker's", async (t) => {
  const reference = await Bert.load(MODELS.reranker);
  const errors = PAIRS.map((pair) => Math.abs(reranker.rerank(...pair) - reference.logit(...pair)));
  t.diagnostic(`largest error ${Math.max(...errors).toFixed(3)}`);
  assert.ok(Math.max(...errors) < 0.3, errors.join());
});

test("the reranker reads 64 pieces of a query, and fills the rest with the passage", () => {
  const logit = (queryWords, passageWords) =>
    reranker.rerank("ferry ".repeat(queryWords), "pier ".repeat(passageWords));
  assert.equal(logit(5000, 5000), logit(64, 189));
  assert.notEqual(logit(5000, 5000), logit(64, 188));
});

test("the native build gives the same bits", () => {
  const native = (command, model, input) => {
    const [from, to] = [join(scratch, "input.json"), join(scratch, "output")];
    writeFileSync(from, JSON.stringify(input));
    runEncoder(command, model, from, to);
    return [...new Float32Array(new Uint8Array(readFileSync(to)).buffer)];
  };
  const vectors = TEXTS.flatMap((text) => [...embedder.embed(text)]);
  assert.deepEqual(native("embed", models.embedder, TEXTS), vectors);
  const logits = PAIRS.map((pair) => reranker.rerank(...pair));
  assert.deepEqual(native("rerank", models.reranker, PAIRS), logits);
});

test("a model file that is cut off, too long or something else is refused", async () => {
  const file = readFileSync(models.embedder);
  await assert.rejects(load(file.subarray(0, 5000)), /has 5000 bytes instead of/);
  await assert.rejects(load(file, new Uint8Array(1)), /bytes instead of/);
  await assert.rejects(load(Buffer.from("<!doctype html>")), /not a packed model/);
});

test("RETRACE_MODELS names a local folder, whose files are checked too", async (t) => {
  const vocabulary = readFileSync(await modelFile(MODELS.embedder, "vocab.txt"));
  const { env } = process;
  t.after(() => Object.assign(process, { env }));
  process.env = { ...env, RETRACE_MODELS: scratch };
  const find = () => modelFile(MODELS.embedder, "vocab.txt");
  await assert.rejects(find(), /vocab.txt is missing/);

  const folder = join(scratch, MODELS.embedder.repository);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "vocab.txt"), "other words");
  await assert.rejects(find(), /is not the file of revision/);
  writeFileSync(join(folder, "vocab.txt"), vocabulary);
  assert.equal(await find(), join(folder, "vocab.txt"));
});
