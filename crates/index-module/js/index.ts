// MiniSearch's interface over the Rust index. Only ids and stored fields, which can be any
// JavaScript value, stay on this side.

import init, { RawIndex } from "../../../extension/generated/index/index.js";
import type { Fields, Options, Query, SearchOptions, SearchResult, Suggestion } from "./types.ts";

export type { Options, Query, SearchOptions, SearchResult, Suggestion };

const wasm = new URL("index_bg.wasm", import.meta.url);
await init({
  module_or_path:
    wasm.protocol === "file:" ? (await import("node:fs/promises")).readFile(wasm) : fetch(wasm),
});

/** As `retrace_core::index::minisearch::Hits` is serialised. */
interface RawHits {
  terms: string[];
  words: string[];
  fields: string[];
  hits: { id: number; score: number; words: number[]; matches: [number, number[]][] }[];
}

const MAX_UTF8_PER_UNIT = 3;
const encoder = new TextEncoder();
let scratch = new Uint8Array(0);

function optionsJson(options: unknown): string {
  return JSON.stringify(options, (name, value) => {
    if (typeof value === "function") {
      throw new Error(`MiniSearch: option "${name}" is not supported as a function`);
    }
    if (value === Number.POSITIVE_INFINITY)
      return name === "limit" ? 2 ** 32 - 1 : Number.MAX_VALUE;
    return value ?? undefined;
  });
}

function tagged(query: Query): unknown {
  if (typeof query === "string") return { text: query.toWellFormed() };
  if (query === MiniSearch.wildcard) return "wildcard";
  if (typeof query !== "object" || !Array.isArray(query?.queries)) {
    throw new Error('MiniSearch: a query is a string, the wildcard, or an object with "queries"');
  }
  const { queries, ...options } = query;
  return { tree: [queries.map(tagged), options] };
}

export class MiniSearch {
  static readonly wildcard: symbol = Symbol("*");

  #raw: RawIndex;
  readonly #config: string;
  readonly #fields: string[];
  readonly #idField: string;
  readonly #storeFields: string[];
  readonly #shortIds = new Map<unknown, number>();
  readonly #documents = new Map<number, { id: unknown; stored?: Fields }>();

  constructor(options: Options) {
    if (options?.fields == null) throw new Error('MiniSearch: option "fields" must be provided');
    const { idField, storeFields, autoVacuum: _, ...config } = options;
    this.#config = optionsJson(config);
    this.#raw = new RawIndex(this.#config);
    this.#fields = [...options.fields];
    this.#idField = idField ?? "id";
    this.#storeFields = [...(storeFields ?? [])];
  }

  static loadJSON(json: string, options: Options): MiniSearch {
    const search = new MiniSearch(options);
    search.#raw.free();
    search.#raw = RawIndex.load(encoder.encode(json), search.#config);
    const [ids, stored]: [Fields, Record<string, Fields>] = JSON.parse(search.#raw.takeLoaded());
    for (const [key, id] of Object.entries(ids)) search.#remember(Number(key), id, stored[key]);
    return search;
  }

  get documentCount(): number {
    return this.#documents.size;
  }

  has(id: unknown): boolean {
    return this.#shortIds.has(id);
  }

  getStoredFields(id: unknown): Fields | undefined {
    return this.#documents.get(this.#shortIds.get(id) ?? -1)?.stored;
  }

  add(document: Fields): void {
    const id = document[this.#idField];
    if (id == null) {
      throw new Error(`MiniSearch: document does not have ID field "${this.#idField}"`);
    }
    if (this.has(id)) throw new Error(`MiniSearch: duplicate ID ${id}`);
    this.#insert(id, document, this.#texts(document));
  }

  addAll(documents: Iterable<Fields>): void {
    for (const document of documents) this.add(document);
  }

  discard(id: unknown): void {
    const shortId = this.#shortIds.get(id);
    if (shortId === undefined) {
      throw new Error(`MiniSearch: cannot discard document with ID ${id}: it is not in the index`);
    }
    this.#raw.discard(shortId);
    this.#shortIds.delete(id);
    this.#documents.delete(shortId);
  }

  discardAll(ids: Iterable<unknown>): void {
    for (const id of ids) this.discard(id);
  }

  replace(document: Fields): void {
    // Read first, so that a field that cannot become text leaves the old version in place.
    const texts = this.#texts(document);
    this.discard(document[this.#idField]);
    this.#insert(document[this.#idField], document, texts);
  }

  /** Frees what discarded documents hold. It changes no result. */
  async vacuum(): Promise<void> {
    this.#raw.vacuum();
  }

  search(query: Query, options?: SearchOptions): SearchResult[] {
    const json = this.#raw.search(optionsJson(tagged(query)), optionsJson(options ?? {}));
    const { terms, words, fields, hits }: RawHits = JSON.parse(json);
    return hits.map((hit) => {
      const match: Record<string, string[]> = {};
      for (const [term, ids] of hit.matches) {
        match[terms[term] as string] = ids.map((field) => fields[field] as string);
      }
      const { id, stored } = this.#documents.get(hit.id) ?? {};
      const queryTerms = hit.words.map((word) => words[word] as string);
      return { id, score: hit.score, terms: Object.keys(match), queryTerms, match, ...stored };
    });
  }

  autoSuggest(query: Query, options?: SearchOptions): Suggestion[] {
    return JSON.parse(this.#raw.suggest(optionsJson(tagged(query)), optionsJson(options ?? {})));
  }

  toJSON(): Fields {
    const documentIds: Fields = {};
    const storedFields: Fields = {};
    for (const [shortId, { id, stored }] of this.#documents) {
      documentIds[shortId] = id;
      if (stored) storedFields[shortId] = stored;
    }
    return { ...JSON.parse(this.#raw.save()), documentIds, storedFields };
  }

  #texts(document: Fields): (string | undefined)[] {
    return this.#fields.map((field) => document[field]?.toString());
  }

  #insert(id: unknown, document: Fields, texts: (string | undefined)[]): void {
    const room = MAX_UTF8_PER_UNIT * texts.reduce((sum, text) => sum + (text?.length ?? 0), 0);
    if (scratch.length < room) scratch = new Uint8Array(room);
    let used = 0;
    const lengths = Int32Array.from(texts, (text) => {
      if (text === undefined) return -1;
      const { written } = encoder.encodeInto(text, scratch.subarray(used));
      used += written;
      return written;
    });
    const kept = this.#storeFields.filter((name) => document[name] !== undefined);
    const stored = Object.fromEntries(kept.map((name) => [name, document[name]]));
    const shortId = this.#raw.add(scratch.subarray(0, used), lengths);
    this.#remember(shortId, id, this.#storeFields.length > 0 ? stored : undefined);
  }

  #remember(shortId: number, id: unknown, stored: Fields | undefined): void {
    this.#shortIds.set(id, shortId);
    this.#documents.set(shortId, { id, stored });
  }
}

export default MiniSearch;
