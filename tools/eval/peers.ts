// The rankings that Retrace's is set beside: MiniSearch's, and plain BM25 as SQLite computes it.

import openSqlite from "@sqlite.org/sqlite-wasm";
import MiniSearch from "minisearch";

const DEPTH = 10;

export interface Entry {
  _id: string;
  title?: string;
  text: string;
}

/** The ids of the best documents, by the id of the query. */
export type Rankings = Record<string, string[]>;

/** With its default options. */
function miniSearch(corpus: Entry[], queries: Entry[]): Rankings {
  const index = new MiniSearch<Entry>({ fields: ["title", "text"], idField: "_id" });
  index.addAll(corpus);
  const best = (text: string): string[] =>
    index
      .search(text)
      .slice(0, DEPTH)
      .map((hit) => hit.id);
  return Object.fromEntries(queries.map(({ _id, text }) => [_id, best(text)]));
}

/** FTS5 with Porter's stemmer. Any word of the query may match, and each counts once. */
async function bm25(corpus: Entry[], queries: Entry[]): Promise<Rankings> {
  const database = new (await openSqlite()).oo1.DB(":memory:");
  database.exec(
    "CREATE VIRTUAL TABLE pages USING fts5(id UNINDEXED, title, text, tokenize=porter)",
  );
  for (const { _id, title = "", text } of corpus) {
    database.exec({ sql: "INSERT INTO pages VALUES (?, ?, ?)", bind: [_id, title, text] });
  }
  const search = `SELECT id FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT ${DEPTH}`;
  const best = (text: string): string[] => {
    const words = [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [""])];
    const match = words.map((word) => `"${word}"`).join(" OR ");
    return database.selectValues(search, [match]).map(String);
  };
  const rankings = Object.fromEntries(queries.map(({ _id, text }) => [_id, best(text)]));
  database.close();
  return rankings;
}

export async function peerRankings(
  corpus: Entry[],
  queries: Entry[],
): Promise<[string, Rankings][]> {
  return [
    ["MiniSearch", miniSearch(corpus, queries)],
    ["FTS5", await bm25(corpus, queries)],
  ];
}
