// What the encoder is compared with: Hugging Face's tokenizer, the unquantised embedder on ONNX
// Runtime, and, as the reranker is used from its checkpoint alone, a textbook BERT in doubles.

import { readFileSync } from "node:fs";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { modelFile, ONNX_EXPORT } from "../../scripts/build/models.ts";

const WIDTH = 384;
const HEAD_WIDTH = 32;

const definition = readFileSync(await modelFile(ONNX_EXPORT, "tokenizer.json"), "utf8");
export const tokenizer = new Tokenizer(JSON.parse(definition), {});

export function dot(a, b) {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

export const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
const add = (a, b) => a.map((value, index) => value + b[index]);
export const sumOf = (rows) => rows.reduce(add);

function rowsOf(values, width) {
  const row = (_, index) => values.subarray(index * width, (index + 1) * width);
  return Array.from({ length: values.length / width }, row);
}

/** A `bfloat16` is the upper half of a float. */
function floatsOf(buffer, dtype) {
  if (dtype !== "BF16") return new Float32Array(buffer);
  const bits = new Uint32Array(new Uint16Array(buffer));
  for (let at = 0; at < bits.length; at++) bits[at] <<= 16;
  return new Float32Array(bits.buffer);
}

/** Gives a function from token ids to their pooled vector. */
export async function onnxEmbedder() {
  env.wasm.numThreads = 1;
  const model = readFileSync(await modelFile(ONNX_EXPORT, "onnx/model.onnx"));
  const session = await InferenceSession.create(model);
  const tensor = (list) => new Tensor("int64", BigInt64Array.from(list, BigInt), [1, list.length]);
  return async (ids) => {
    const { last_hidden_state: states } = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    return sumOf(rowsOf(states.data, WIDTH));
  };
}

/** Abramowitz and Stegun, formula 7.1.26. */
function erf(x) {
  const t = 1 / (1 + 0.3275911 * Math.abs(x));
  const terms = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592];
  return Math.sign(x) * (1 - terms.reduce((sum, term) => (sum + term) * t, 0) * Math.exp(-x * x));
}

function attend(query, keys, values) {
  const context = new Float32Array(WIDTH);
  for (let start = 0; start < WIDTH; start += HEAD_WIDTH) {
    const head = (row) => row.subarray(start, start + HEAD_WIDTH);
    const weights = keys.map((key) => Math.exp(dot(head(query), head(key)) / HEAD_WIDTH ** 0.5));
    const total = weights.reduce((sum, weight) => sum + weight);
    const shares = values.map((row, at) => head(row).map((value) => (value * weights[at]) / total));
    context.set(sumOf(shares), start);
  }
  return context;
}

export class Bert {
  static async load(model) {
    return new Bert(readFileSync(await modelFile(model, "model.safetensors")));
  }

  constructor(file) {
    const start = 8 + Number(file.readBigUInt64LE());
    const { __metadata__, ...entries } = JSON.parse(file.subarray(8, start));
    this.tensors = new Map();
    for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries(entries)) {
      const bytes = new Uint8Array(file.subarray(start + offsets[0], start + offsets[1]));
      const rows = rowsOf(floatsOf(bytes.buffer, dtype), shape.at(-1));
      this.tensors.set(name.replace(/^bert\./, ""), shape.length === 1 ? rows[0] : rows);
    }
  }

  linear(name, input) {
    const sums = Float32Array.from(this.tensors.get(`${name}.weight`), (row) => dot(row, input));
    return add(sums, this.tensors.get(`${name}.bias`));
  }

  normalise(name, input) {
    const mean = input.reduce((sum, value) => sum + value) / WIDTH;
    const centred = input.map((value) => value - mean);
    const deviation = Math.sqrt(dot(centred, centred) / WIDTH + 1e-12);
    const gains = this.tensors.get(`${name}.LayerNorm.weight`);
    const scaled = centred.map((value, index) => (value / deviation) * gains[index]);
    return add(scaled, this.tensors.get(`${name}.LayerNorm.bias`));
  }

  layer(name, states) {
    const [queries, keys, values] = ["query", "key", "value"].map((part) =>
      states.map((state) => this.linear(`${name}.attention.self.${part}`, state)),
    );
    const residual = (part, input, state) =>
      this.normalise(`${name}.${part}`, add(state, this.linear(`${name}.${part}.dense`, input)));
    return states.map((state, token) => {
      const attended = residual("attention.output", attend(queries[token], keys, values), state);
      const expanded = this.linear(`${name}.intermediate.dense`, attended);
      const activated = expanded.map((x) => (x * (1 + erf(x * Math.SQRT1_2))) / 2);
      return residual("output", activated, attended);
    });
  }

  states(ids, segments = ids.map(() => 0), firstPosition = 0) {
    const row = (table, index) => this.tensors.get(`embeddings.${table}_embeddings.weight`)[index];
    let states = ids.map((id, at) => {
      const parts = [
        row("word", id),
        row("position", firstPosition + at),
        row("token_type", segments[at]),
      ];
      return this.normalise("embeddings", sumOf(parts));
    });
    for (let layer = 0; layer < 6; layer++) states = this.layer(`encoder.layer.${layer}`, states);
    return states;
  }

  logit(query, passage) {
    const pair = tokenizer.encode(query, { text_pair: passage, return_token_type_ids: true });
    const [first] = this.states(pair.ids, pair.token_type_ids);
    return this.linear("classifier", this.linear("pooler.dense", first).map(Math.tanh))[0];
  }
}
