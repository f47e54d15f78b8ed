// The options and results of the index module, under MiniSearch's names.

export interface SearchOptions {
  prefix?: boolean;
  fuzzy?: boolean | number;
  maxFuzzy?: number;
  boost?: Record<string, number>;
  weights?: { prefix?: number; fuzzy?: number };
  bm25?: { k: number; b: number; d: number };
  fields?: string[];
  combineWith?: string;
  /** Not in MiniSearch: how many results to return. Only those are described, which saves time. */
  limit?: number;
}

export interface Options {
  fields: string[];
  idField?: string;
  storeFields?: string[];
  searchOptions?: SearchOptions;
  autoSuggestOptions?: SearchOptions;
  /** Has no effect: results are always those of a vacuumed index. */
  autoVacuum?: unknown;
}

export type Query = string | symbol | (SearchOptions & { queries: Query[] });

export type Fields = Record<string, unknown>;

export interface SearchResult extends Fields {
  id: unknown;
  score: number;
  terms: string[];
  queryTerms: string[];
  match: Record<string, string[]>;
}

export interface Suggestion {
  suggestion: string;
  terms: string[];
  score: number;
}
