// The index benchmark's documents and queries, from the Rust toolchain's documentation.

import { Random } from "../../../scripts/support/random.ts";
import { mainText, rustDocPages } from "../rust-docs.ts";
import type { Document, Query, QueryKind } from "./contender.ts";

const DOCUMENTS = 2_000;
const MEAN_CHARS = 25_000;

/** Each document is a few pages, taken in a seeded order. */
export function documents(): Document[] {
  const random = new Random(1);
  const pages = [];
  for (const [path, html] of rustDocPages((path) => !path.endsWith("print.html"))) {
    const text = mainText(html);
    const title = /<title>([^<]*)/.exec(html)?.[1] ?? path;
    if (text) pages.push({ title, text, place: random.fraction() });
  }
  pages.sort((a, b) => a.place - b.place);
  const joined: Document[] = [];
  let total = 0;
  for (const { title, text } of pages) {
    if (total >= joined.length * MEAN_CHARS) {
      if (joined.length === DOCUMENTS) return joined;
      joined.push({ id: joined.length, title, text: "" });
    }
    (joined.at(-1) as Document).text += `${text}\n`;
    total += text.length + 1;
  }
  throw new Error(`The Rust documentation gave only ${joined.length} of ${DOCUMENTS} documents`);
}

/** One to three words of one document, each as likely as it is frequent there. */
export function queries(
  corpus: Document[],
  kind: QueryKind,
  count: number,
  random: Random,
): Query[] {
  return Array.from({ length: count }, () => {
    const choices = random
      .pick(corpus)
      .text.toLowerCase()
      .match(/\b[a-z]{4,}\b/g) ?? ["rust"];
    const words = random.several(1, 3, () => random.pick(choices));
    const change = (at: number, how: (word: string) => string): void => {
      words[at] = how(words[at] as string);
    };
    if (kind !== "exact")
      change(words.length - 1, (word) => word.slice(0, 3 + random.below(word.length - 2)));
    if (kind === "fuzzy") change(0, (word) => random.mistype(word));
    return { kind, words };
  });
}
