// Runs in the benchmark's worker: each engine, from bytes in memory to a function that embeds.

import type * as Ort from "onnxruntime-web";
import type * as Load from "../../../extension/engine/encoder/load.ts";

export const DIMENSIONS = 384;

/** Retrace starts from the text, and the peer is spared the tokenizing. */
export interface Sample {
  text: string;
  ids: number[];
}

export type Embed = (sample: Sample) => Promise<Float32Array>;

interface Contender {
  script: string;
  wasm: string;
  model: string;
  start(module: never, wasm: ArrayBuffer, model: Uint8Array): Promise<Embed>;
}

export async function bytesOf(path: string): Promise<ArrayBuffer> {
  return (await fetch(path)).arrayBuffer();
}

function retrace(build: keyof typeof Load.BUILDS): Contender {
  return {
    script: "/load.js",
    wasm: `/${build}_bg.wasm`,
    model: "/embedder.bin",
    async start({ loadBuild }: typeof Load, wasm, model) {
      const encoder = await loadBuild(build, wasm, [model]);
      return async ({ text }) => encoder.embed(text);
    },
  };
}

const peer: Contender = {
  script: "/ort.js",
  wasm: "/ort.wasm",
  model: "/model.onnx",
  async start({ env, InferenceSession, Tensor }: typeof Ort, wasm, model) {
    Object.assign(env.wasm, { numThreads: 1, wasmBinary: wasm });
    const session = await InferenceSession.create(model);
    return async ({ ids }) => {
      const tensor = (value: (id: number) => bigint): Ort.Tensor =>
        new Tensor("int64", BigInt64Array.from(ids, value), [1, ids.length]);
      const { last_hidden_state: output } = await session.run({
        input_ids: tensor(BigInt),
        attention_mask: tensor(() => 1n),
        token_type_ids: tensor(() => 0n),
      });
      const states = output?.data as Float32Array;
      const pooled = new Float32Array(DIMENSIONS);
      for (let start = 0; start < states.length; start += DIMENSIONS) {
        for (let at = 0; at < DIMENSIONS; at++) {
          pooled[at] = (pooled[at] as number) + (states[start + at] as number);
        }
      }
      return pooled;
    };
  },
};

export const CONTENDERS = { relaxed: retrace("encoder-relaxed"), plain: retrace("encoder"), peer };
export type Name = keyof typeof CONTENDERS;

/** Fetches the files. The function that it gives does all the rest of a cold start. */
export async function prepare(name: Name): Promise<() => Promise<Embed>> {
  const { script, wasm, model, start } = CONTENDERS[name];
  const source = URL.createObjectURL(
    new Blob([await bytesOf(script)], { type: "text/javascript" }),
  );
  const [wasmBytes, modelBytes] = [await bytesOf(wasm), new Uint8Array(await bytesOf(model))];
  return async () => start((await import(source)) as never, wasmBytes, modelBytes);
}
