// Runs in the benchmark's worker: each vector search, from vectors to a function that finds some.

import type * as Sqlite from "@sqlite.org/sqlite-wasm";
import { DIMENSIONS } from "./contenders.ts";

const TOP = 20;
/** How many of the nearest by their signs sqlite-vec rescores: for speed, and for recall. */
const SQLITE_CANDIDATES = [100, 400];
/** hnswlib's own default, and half of its default effort in building, which takes minutes. */
const HNSW_LINKS = 16;
const HNSW_BUILD_EFFORT = 100;
const HNSW_SEARCH_EFFORTS = [50, 200];

/** The numbers of the nearest vectors, best first. */
export type Finder = (query: Float32Array) => ArrayLike<number>;
type Finders = Record<string, Finder>;

interface VectorModule {
  default(): Promise<unknown>;
  Vectors: {
    store(
      vectors: Float32Array,
      dimensions: number,
      onDisk: boolean,
    ): Promise<{ nearest(query: Float32Array, limit: number): Uint32Array }>;
  };
}

interface Graph {
  initIndex(room: number, links: number, effort: number, seed: number): void;
  addPoint(vector: Float32Array, id: number, replacesDeleted: boolean): void;
  setEfSearch(effort: number): void;
  searchKnn(query: Float32Array, count: number, filter: undefined): { neighbors: number[] };
}

interface GraphModule {
  loadHnswlib(): Promise<{
    HierarchicalNSW: new (space: "ip", dimensions: number, file: string) => Graph;
  }>;
}

export function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [dot, aa, bb] = [0, 0, 0];
  for (let index = 0; index < a.length; index++) {
    const x = a[index] as number;
    const y = b[index] as number;
    dot += x * y;
    aa += x * x;
    bb += y * y;
  }
  return dot / Math.sqrt(aa * bb);
}

export function rowsOf(values: Float32Array): Float32Array[] {
  return Array.from({ length: values.length / DIMENSIONS }, (_, row) =>
    values.subarray(row * DIMENSIONS, (row + 1) * DIMENSIONS),
  );
}

/** The modules are served beside this one, and are not bundled with it. */
function served<T>(path: string): Promise<T> {
  return import(path);
}

/** The true answers, the usual way: a cosine with each stored array, then a sort. */
export function plainLoop(stored: Float32Array): Finder {
  const rows = rowsOf(stored).map((row) => [...row]);
  return (query) => {
    const plain = [...query];
    const scored = rows.map((row, item) => ({ item, score: cosine(row, plain) }));
    return scored
      .sort((a, b) => b.score - a.score)
      .slice(0, TOP)
      .map(({ item }) => item);
  };
}

async function retrace(stored: Float32Array, onDisk: boolean): Promise<Finders> {
  const module = await served<VectorModule>("/bench.js");
  await module.default();
  const store = await module.Vectors.store(stored, DIMENSIONS, onDisk);
  const name = onDisk ? "Retrace, on disk as shipped" : "Retrace, in memory";
  return { [name]: (query) => store.nearest(query, TOP) };
}

/**
 * Retrace's own method, as sqlite-vec's guide to binary quantisation has it. The package is its
 * author's WASM build, pinned because that of 0.1.9 aborts as it starts.
 */
async function sqliteVec(stored: Float32Array): Promise<Finders> {
  const { oo1 } = await (await served<typeof Sqlite>("/sqlite-vec.js")).default();
  const database = new oo1.DB(":memory:");
  const bytes = (row: Float32Array): Uint8Array => new Uint8Array(row.slice().buffer);
  database.exec(`CREATE VIRTUAL TABLE signs USING vec0(bits bit[${DIMENSIONS}]);
    CREATE TABLE whole(id INTEGER PRIMARY KEY, vector BLOB)`);
  const put = database.prepare("INSERT INTO whole VALUES (?, ?)");
  database.transaction(() => {
    for (const [id, row] of rowsOf(stored).entries()) put.bind([id, bytes(row)]).stepReset();
    database.exec(
      "INSERT INTO signs(rowid, bits) SELECT id, vec_quantize_binary(vector) FROM whole",
    );
  });
  put.finalize();
  const search = `WITH near AS MATERIALIZED
      (SELECT rowid FROM signs WHERE bits MATCH vec_quantize_binary(?1) AND k = ?2)
    SELECT id FROM near JOIN whole ON id = near.rowid
    ORDER BY vec_distance_cosine(vector, ?1) LIMIT ${TOP}`;
  const finder = (candidates: number): [string, Finder] => [
    `sqlite-vec in memory, ${candidates} rescored`,
    (query) => database.selectValues(search, [bytes(query), candidates]) as number[],
  ];
  return Object.fromEntries(SQLITE_CANDIDATES.map(finder));
}

/** A graph, which visits few of the vectors but holds them all in memory as floats. */
async function hnswlib(stored: Float32Array): Promise<Finders> {
  const rows = rowsOf(stored);
  const { loadHnswlib } = await served<GraphModule>("/hnswlib.js");
  const index = new (await loadHnswlib()).HierarchicalNSW("ip", DIMENSIONS, "");
  index.initIndex(rows.length, HNSW_LINKS, HNSW_BUILD_EFFORT, 1);
  for (const [id, row] of rows.entries()) index.addPoint(row, id, false);
  const finder = (effort: number): [string, Finder] => [
    `hnswlib in memory, ef ${effort}`,
    (query) => {
      index.setEfSearch(effort);
      return index.searchKnn(query, TOP, undefined).neighbors;
    },
  ];
  return Object.fromEntries(HNSW_SEARCH_EFFORTS.map(finder));
}

/** Each stores the vectors, and gives a finder for each of its settings. */
export const BUILDERS: ((stored: Float32Array) => Promise<Finders>)[] = [
  (stored) => retrace(stored, true),
  (stored) => retrace(stored, false),
  sqliteVec,
  hnswlib,
];
