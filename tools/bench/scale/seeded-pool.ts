// Takes the place of the local model while an archive is filled: embedding would take a day.

import { Random } from "../../../scripts/support/random.ts";

const DIMENSIONS = 384;
const STARTS = 1 << 16;

const random = new Random(1);
const noise = Float32Array.from({ length: STARTS + DIMENSIONS }, () => random.fraction() - 0.5);

export class EncoderPool {
  /** Each vector is the sum of two stretches of noise. */
  async embedPassages(texts: string[]): Promise<Float32Array> {
    const vectors = new Float32Array(texts.length * DIMENSIONS);
    for (let start = 0; start < vectors.length; start += DIMENSIONS) {
      const [first, second] = [random.below(STARTS), random.below(STARTS)];
      for (let at = 0; at < DIMENSIONS; at++) {
        vectors[start + at] = (noise[first + at] as number) + (noise[second + at] as number);
      }
    }
    return vectors;
  }

  setOnBattery(): void {}
  close(): void {}
}
