// Runs in the benchmark's page. The engines take turns, so a busy spell slows them alike.

import { timed } from "../../../scripts/support/figures.ts";
import type { Document, Query, QueryKind, Steps, StorageCall } from "./contender.ts";

const QUERIES_PER_TURN = 25;
const OPENS_PER_ROUND = 2;

export interface Round {
  engines: string[];
  first: Query;
  warmUp: Query[];
  queries: Record<QueryKind, Query[]>;
  changes: Document[];
}

export type Measure = QueryKind | "build" | "open" | "start" | "change" | "memory" | "stored";
/** Milliseconds, or bytes. */
export type Samples = Record<string, Partial<Record<Measure, number[]>>>;

class Engine {
  private constructor(private readonly worker: Worker) {}

  static start(name: string): Promise<Engine> {
    const worker = new Worker(`${name}.js`, { type: "module", name });
    return new Promise((resolve, reject) => {
      worker.onerror = (event) => reject(new Error(`${name}: ${event.message}`));
      worker.onmessage = async ({ data, ports }: MessageEvent<StorageCall | "ready">) => {
        if (data === "ready") return resolve(new Engine(worker));
        const { key, value } = data;
        if (value) ports[0]?.postMessage(await chrome.storage.local.set({ [key]: value }));
        else ports[0]?.postMessage((await chrome.storage.local.get(key))[key]);
      };
    });
  }

  run<S extends keyof Steps>(
    step: S,
    ...argument: Parameters<Steps[S]>
  ): Promise<Awaited<ReturnType<Steps[S]>>> {
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage([step, ...argument], [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) =>
        data.error ? reject(new Error(data.error)) : resolve(data.value);
    });
  }

  async stop(): Promise<void> {
    await this.run("close");
    this.worker.terminate();
  }
}

interface MemoryReport {
  breakdown: { bytes: number; attribution: { url: string }[] }[];
}

/** Each worker's live heap and WASM memory, by the name of its script. */
async function workerBytes(name: string): Promise<number> {
  const measurable = performance as unknown as {
    measureUserAgentSpecificMemory(): Promise<MemoryReport>;
  };
  const { breakdown } = await measurable.measureUserAgentSpecificMemory();
  const entry = breakdown.find(({ attribution }) => attribution[0]?.url.endsWith(`/${name}.js`));
  if (!entry) throw new Error(`The browser reported no memory for ${name}`);
  return entry.bytes;
}

async function playRound(round: Round, samples: Samples): Promise<void> {
  const of = (name: string, measure: Measure): number[] => {
    samples[name] ??= {};
    samples[name][measure] ??= [];
    return samples[name][measure];
  };
  for (const name of round.engines) {
    const engine = await Engine.start(name);
    of(name, "build").push(...(await engine.run("build", round.first)));
    of(name, "stored").push(await engine.run("store"));
    await engine.stop();
  }
  const opened = new Map<string, Engine>();
  for (let nth = 0; nth < OPENS_PER_ROUND; nth++) {
    for (const name of round.engines) {
      await opened.get(name)?.stop();
      await timed(of(name, "start"), async () => {
        const engine = await Engine.start(name);
        of(name, "open").push(...(await engine.run("open", round.first)));
        opened.set(name, engine);
      });
    }
  }
  for (const engine of opened.values()) await engine.run("search", round.warmUp);
  for (const [kind, queries] of Object.entries(round.queries) as [QueryKind, Query[]][]) {
    for (let from = 0; from < queries.length; from += QUERIES_PER_TURN) {
      const turn = queries.slice(from, from + QUERIES_PER_TURN);
      for (const [name, engine] of opened) {
        const { times, answered } = await engine.run("search", turn);
        if (kind !== "fuzzy" && answered < turn.length / 2)
          throw new Error(`${name} finds too little`);
        of(name, kind).push(...times);
      }
    }
  }
  for (const name of round.engines) of(name, "memory").push(await workerBytes(name));
  for (const document of round.changes) {
    for (const [name, engine] of opened)
      of(name, "change").push(...(await engine.run("change", document)));
  }
  for (const engine of opened.values()) await engine.stop();
}

async function play(rounds: Round[]): Promise<Samples> {
  const samples: Samples = {};
  for (const round of rounds) await playRound(round, samples);
  return samples;
}

Object.assign(globalThis, { play });
