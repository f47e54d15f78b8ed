// Takes the place of the encoder's worker while an archive is filled: embedding would take a day.

import type { Report } from "../../../extension/engine/encoder/messages.ts";
import { Random } from "../../../scripts/support/random.ts";

const DIMENSIONS = 384;
const STARTS = 1 << 16;

const random = new Random(1);
const noise = Float32Array.from({ length: STARTS + DIMENSIONS }, () => random.fraction() - 0.5);

// Each vector is the sum of two stretches of noise.
self.onmessage = (): void => {
  const [first, second] = [random.below(STARTS), random.below(STARTS)];
  const values = new Float32Array(DIMENSIONS);
  for (let at = 0; at < DIMENSIONS; at++) {
    values[at] = (noise[first + at] as number) + (noise[second + at] as number);
  }
  self.postMessage({ values } satisfies Report);
};
