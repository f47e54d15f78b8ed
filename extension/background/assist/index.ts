// What the providers need from the browser: storage for keys, and word boundaries for deep search.

import { engine } from "../engine.ts";
import { route } from "../router.ts";
import "./keys.ts";

/** Far more than the engine accepts, so an oversized question is refused there without delay. */
const SEGMENTED_CHARS = 10_000;

route("deepSearch", {
  from: ["page"],
  handle(fields) {
    const question = String(fields.question).slice(0, SEGMENTED_CHARS);
    const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(question)];
    const words = segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
    return engine("deepSearch", { ...fields, words });
  },
});
