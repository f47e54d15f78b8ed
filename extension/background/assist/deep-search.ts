// Gives a deep search the word boundaries of its question, which only the browser knows.

import type { DeepSearch, Exchange } from "../../generated/protocol.ts";
import { engine } from "../engine.ts";

/** Far more than the engine accepts, so an oversized question is refused there without delay. */
const SEGMENTED_CHARS = 10_000;

export function deepSearch(fields: DeepSearch): Promise<Exchange> {
  const question = String(fields.question).slice(0, SEGMENTED_CHARS);
  const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(question)];
  const words = segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
  return engine("deepSearch", { ...fields, words });
}
