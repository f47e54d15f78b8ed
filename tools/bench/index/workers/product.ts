// The word index as the extension configures and stores it. It is never told a query's kind.

import { serve, TOP } from "../contender.ts";

/** As `tools/bench/src/words.rs` exports it. */
interface Words {
  clear(): Promise<void>;
  put(id: number, title: Uint8Array, text: Uint8Array): void;
  save(): Promise<void>;
  search(text: string, limit: number): Uint32Array;
  diskBytes(): number;
  free(): void;
}

const module: { default(): Promise<unknown>; Words: { open(): Promise<Words> } } = await import(
  new URL("bench.js", import.meta.url).href
);
await module.default();
const encoder = new TextEncoder();
let index: Words;

serve({
  async prepare() {
    index = await module.Words.open();
    await index.clear();
  },
  build(documents) {
    for (const { id, title, text } of documents)
      index.put(id, encoder.encode(title), encoder.encode(text));
  },
  async store() {
    await index.save();
    return index.diskBytes();
  },
  async open() {
    index = await module.Words.open();
  },
  // A space tells it that the last word is finished.
  search: ({ kind, words }) => index.search(words.join(" ") + (kind === "exact" ? " " : ""), TOP),
  change({ id, title, text }) {
    index.put(id, encoder.encode(title), encoder.encode(text));
    return index.save();
  },
  close: () => index.free(),
});
