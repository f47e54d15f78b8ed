// MiniSearch as extensions use it, and our module in its place.

import { type Contender, type Document, type Query, storageLocal, TOP } from "./contender.ts";

const OPTIONS = { fields: ["title", "text"] };
const SEARCH = { exact: {}, prefix: { prefix: true }, fuzzy: { prefix: true, fuzzy: 0.2 } };

interface Index {
  addAll(documents: Document[]): void;
  replace(document: Document): void;
  search(text: string, options: object): unknown[];
}

interface Library {
  new (options: typeof OPTIONS): Index;
  loadJSON(json: string, options: typeof OPTIONS): Index;
}

export function storedAsJson(library: Library): Contender {
  let index = new library(OPTIONS);
  async function store(): Promise<number> {
    const value = JSON.stringify(index);
    await storageLocal({ key: self.name, value });
    return value.length;
  }
  return {
    build: (documents) => index.addAll(documents),
    store,
    async open() {
      index = library.loadJSON(await storageLocal({ key: self.name }), OPTIONS);
    },
    // MiniSearch ignores `limit`.
    search: ({ kind, words }: Query) =>
      index.search(words.join(" "), { ...SEARCH[kind], limit: TOP }).slice(0, TOP),
    async change(document) {
      index.replace(document);
      await store();
    },
  };
}
