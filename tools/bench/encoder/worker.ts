// Runs in the benchmark's worker: the measurements. Times are in milliseconds.

import { timed } from "../../../scripts/support/figures.ts";
import {
  bytesOf,
  CONTENDERS,
  DIMENSIONS,
  type Embed,
  type Name,
  prepare,
  type Sample,
} from "./contenders.ts";

const WARM_UP_ROUNDS = 5;
const TOP = 20;
const RECALL_AT = 10;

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

export interface Scan {
  times: Record<"disk" | "memory" | "peer", number[]>;
  recall: number;
  stored: number;
}

function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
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

/** For each sample, each contender's times. They take turns, so a busy spell slows them alike. */
async function warm(samples: Sample[], rounds: number): Promise<Record<Name, number[]>[]> {
  const engines = new Map<Name, Embed>();
  for (const name of Object.keys(CONTENDERS) as Name[])
    engines.set(name, await (await prepare(name))());
  const results = [];
  for (const sample of samples) {
    const times: Record<Name, number[]> = { relaxed: [], plain: [], peer: [] };
    for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
      let first: Float32Array | undefined;
      for (const [name, embed] of engines) {
        const vector = await timed(round < 0 ? [] : times[name], () => embed(sample));
        first ??= vector;
        if (!(cosine(first, vector) > 0.97)) throw new Error(`${name} gave a different vector`);
      }
    }
    results.push(times);
  }
  return results;
}

async function cold(name: Name, sample: Sample): Promise<number[]> {
  const start = await prepare(name);
  const times: number[] = [];
  await timed(times, async () => (await start())(sample));
  return times;
}

function rowsOf(values: Float32Array): Float32Array[] {
  return Array.from({ length: values.length / DIMENSIONS }, (_, row) =>
    values.subarray(row * DIMENSIONS, (row + 1) * DIMENSIONS),
  );
}

/** The usual way: a cosine with each stored array, then a sort. */
function plainNearest(rows: number[][], query: number[]): number[] {
  const scored = rows.map((row, item) => ({ item, score: cosine(row, query) }));
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, TOP)
    .map(({ item }) => item);
}

async function scan(moduleUrl: string): Promise<Scan> {
  const stored = new Float32Array(await bytesOf("/stored"));
  const module: VectorModule = await import(moduleUrl);
  await module.default();
  const disk = await module.Vectors.store(stored, DIMENSIONS, true);
  const memory = await module.Vectors.store(stored, DIMENSIONS, false);
  const rows = rowsOf(stored).map((row) => [...row]);
  const queries = rowsOf(new Float32Array(await bytesOf("/queries")));

  const times: Scan["times"] = { disk: [], memory: [], peer: [] };
  let found = 0;
  for (const query of queries) {
    const plainQuery = [...query];
    const exact = await timed(times.peer, () => plainNearest(rows, plainQuery));
    const nearest = await timed(times.disk, () => disk.nearest(query, TOP));
    const twin = await timed(times.memory, () => memory.nearest(query, TOP));
    if (twin.join() !== nearest.join()) throw new Error("The two stores gave different answers");
    const wanted = exact.slice(0, RECALL_AT);
    found += nearest.slice(0, RECALL_AT).filter((item) => wanted.includes(item)).length;
  }
  return { times, recall: found / (RECALL_AT * queries.length), stored: rows.length };
}

const measurements = { warm, cold, scan };
export type Measurements = typeof measurements;
Object.assign(globalThis, measurements);
postMessage("ready");
