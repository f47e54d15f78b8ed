// Starts the encoder's WASM module and fills it with a packed model.

import * as plain from "../../generated/encoder/encoder.js";
import * as relaxed from "../../generated/encoder-relaxed/encoder-relaxed.js";

export type Encoder = plain.Encoder;

/** The bytes of a packed model, in order. */
export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export const BUILDS = { encoder: plain, "encoder-relaxed": relaxed };

export async function loadBuild(
  name: keyof typeof BUILDS,
  wasm: plain.InitInput,
  model: Chunks,
): Promise<Encoder> {
  const build = BUILDS[name];
  const { memory } = await build.default({ module_or_path: wasm });
  const image = build.ModelImage.allocate();
  const target = new Uint8Array(memory.buffer, image.address(), image.size());
  let size = 0;
  for await (const chunk of model) {
    if (size + chunk.length <= target.length) target.set(chunk, size);
    size += chunk.length;
  }
  return new build.Encoder(image, size);
}

/** Uses relaxed SIMD if the browser accepts it. The modules are fetched from beside the caller. */
export async function loadEncoder(model: Chunks): Promise<Encoder> {
  try {
    return await loadBuild("encoder-relaxed", "encoder-relaxed_bg.wasm", model);
  } catch (error) {
    if (!(error instanceof WebAssembly.CompileError)) throw error;
    return loadBuild("encoder", "encoder_bg.wasm", model);
  }
}
