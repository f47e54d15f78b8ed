// FlexSearch indexes every prefix ahead of time, has no edit distance, and computes no BM25.

import { Index } from "flexsearch";
import { serve, storageLocal, TOP } from "../contender.ts";

const index = new Index({ tokenize: "forward" });

async function store(): Promise<number> {
  const parts: [string, string][] = [];
  index.export((key, data) => void parts.push([key, data]));
  const value = JSON.stringify(parts);
  await storageLocal({ key: self.name, value });
  return value.length;
}

serve({
  build(documents) {
    for (const { id, title, text } of documents) index.add(id, `${title}\n${text}`);
  },
  store,
  async open() {
    const parts: [string, string][] = JSON.parse(await storageLocal({ key: self.name }));
    for (const [key, data] of parts) index.import(key, data);
  },
  search: ({ words }) => index.search(words.join(" "), { limit: TOP, suggest: true }),
  async change({ id, title, text }) {
    index.update(id, `${title}\n${text}`);
    await store();
  },
});
