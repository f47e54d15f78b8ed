// Runs in the benchmark's worker: the measurements. Times are in milliseconds.

import { timed } from "../../../scripts/support/figures.ts";
import { bytesOf, CONTENDERS, type Embed, type Name, prepare, type Sample } from "./contenders.ts";
import { BUILDERS, cosine, type Finder, plainLoop, rowsOf } from "./finders.ts";

const WARM_UP_ROUNDS = 5;
const RECALL_AT = 10;

/** One way to search the vectors. */
export interface Scan {
  name: string;
  buildTime: number;
  times: number[];
  /** The share of the true ten nearest that are in its first ten. */
  recall: number;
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

/** They take turns at each query. The last is the plain loop, whose answers are the true ones. */
async function scan(): Promise<Scan[]> {
  const stored = new Float32Array(await bytesOf("/stored"));
  const queries = rowsOf(new Float32Array(await bytesOf("/queries")));
  const scans = new Map<Scan, Finder>();
  for (const build of [...BUILDERS, async () => ({ "A JavaScript loop": plainLoop(stored) })]) {
    const buildTimes: number[] = [];
    for (const [name, find] of Object.entries(await timed(buildTimes, () => build(stored)))) {
      scans.set({ name, buildTime: buildTimes[0] as number, times: [], recall: 0 }, find);
    }
  }
  for (const query of queries) {
    const answers = new Map<Scan, number[]>();
    for (const [scan, find] of scans) {
      answers.set(scan, Array.from(await timed(scan.times, () => find(query))).slice(0, RECALL_AT));
    }
    const exact = [...answers.values()].at(-1) ?? [];
    for (const [scan, answer] of answers) {
      const found = answer.filter((item) => exact.includes(item)).length;
      scan.recall += found / (RECALL_AT * queries.length);
    }
  }
  return [...scans.keys()];
}

const measurements = { warm, cold, scan };
export type Measurements = typeof measurements;
Object.assign(globalThis, measurements);
postMessage("ready");
