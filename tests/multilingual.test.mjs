// The multilingual model as WASM, against its references and the native build.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Tokenizer } from "@huggingface/tokenizers";
import { loadBuild } from "../extension/engine/encoder/load.ts";
import { MODELS, modelFile, packedModels, runEncoder, tableOf } from "../scripts/build/models.ts";
import { generatedDir } from "../scripts/support/paths.ts";
import { Bert, cosine, dot } from "./support/encoder-reference.mjs";
import { TEXTS, TRANSLATIONS } from "./support/encoder-texts.mjs";

const { multilingual: path } = await packedModels();
const wasm = readFileSync(join(generatedDir, "encoder/encoder_bg.wasm"));
const encoder = await loadBuild("encoder", wasm, [readFileSync(path)]);
const table = readFileSync(tableOf(path));
const definition = readFileSync(await modelFile(MODELS.multilingual, "tokenizer.json"), "utf8");
const reference = new Tokenizer(JSON.parse(definition), {});

function embed(text) {
  const width = encoder.tableRowBytes();
  const row = (number) => table.subarray(number * width, (number + 1) * width);
  return encoder.embed(text, Buffer.concat([...encoder.tableRows(text)].map(row)));
}

test("token ids equal the reference tokenizer's", () => {
  const edges = [
    "  two  spaces ",
    "tab\tand\nline",
    "ﬁne Ｗｉｄｅ x² ½",
    "a 𓀀𓀁 b𓀂",
    "👍🏽 🇳🇿",
    "a▁b",
  ];
  for (const text of [...TEXTS, ...TRANSLATIONS, ...edges]) {
    const { ids } = reference.encode(text, { add_special_tokens: false });
    assert.deepEqual([...encoder.pieces(text, 10_000)], ids, text);
    assert.deepEqual([...encoder.pieces(text, 5)], ids.slice(0, 5), text);
  }
});

test("a marker such as </s> in a page is ordinary text", () => {
  assert.ok(encoder.pieces("<s> </s> <pad> <mask>", 99).every((id) => id > 3 && id < 250_001));
});

test("vectors have a cosine of 0.99 with the unquantised model's, both less the centre", async (t) => {
  const bert = await Bert.load(MODELS.multilingual);
  const file = new Uint8Array(readFileSync(path));
  const centre = new Float32Array(file.buffer, 64, 384);
  const cosines = TRANSLATIONS.map((text) => {
    const [first] = bert.states(reference.encode(text).ids, undefined, 2);
    const length = Math.sqrt(dot(first, first));
    return cosine(
      embed(text),
      first.map((value, at) => value / length - centre[at]),
    );
  });
  t.diagnostic(`least cosine ${Math.min(...cosines).toFixed(4)}`);
  assert.ok(Math.min(...cosines) >= 0.99, cosines.join());
});

test("the native build gives the same bits", (t) => {
  const scratch = mkdtempSync(join(tmpdir(), "retrace-encoder-"));
  t.after(() => rmSync(scratch, { recursive: true }));
  const [texts, from, to] = [
    [...TEXTS, ...TRANSLATIONS],
    join(scratch, "in"),
    join(scratch, "out"),
  ];
  writeFileSync(from, JSON.stringify(texts));
  runEncoder("embed", path, from, to);
  const native = new Float32Array(new Uint8Array(readFileSync(to)).buffer);
  assert.deepEqual(
    [...native],
    texts.flatMap((text) => [...embed(text)]),
  );
});

test("a text is refused without its rows of the token table", () => {
  assert.throws(() => encoder.embed(TRANSLATIONS[0]), /token table is missing or cut off/);
});
