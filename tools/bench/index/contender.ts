// What each engine does in the index benchmark, and the timing of it. Each has a worker to itself,
// so none collects another's garbage.

import { timed } from "../../../scripts/support/figures.ts";

export const TOP = 10;

export interface Document {
  id: number;
  title: string;
  text: string;
}

/** Whole words; the last word cut short; or that, and a wrong letter in the first. */
export type QueryKind = "exact" | "prefix" | "fuzzy";

export interface Query {
  kind: QueryKind;
  words: string[];
}

export interface Contender {
  /** Not timed. */
  prepare?(): Promise<void>;
  /** In memory. */
  build(documents: Document[]): void;
  /** Stores what was built, and gives its size in bytes. */
  store(): Promise<number>;
  open(): Promise<void>;
  /** The ids of the best documents for any of the words. */
  search(query: Query): ArrayLike<unknown>;
  /** Replaces a document of the opened index, durably. */
  change(document: Document): Promise<void>;
  close?(): void;
}

export interface Timings {
  times: number[];
  /** How many of the searches found something. */
  answered: number;
}

function stepsOf(contender: Contender) {
  /** An engine may put work off until it is searched, so building and opening end with a search. */
  async function thenSearch(work: () => unknown, query: Query): Promise<number[]> {
    const times: number[] = [];
    await timed(times, async () => {
      await work();
      if (contender.search(query).length === 0) throw new Error(`${query.words} found nothing`);
    });
    return times;
  }
  return {
    async build(query: Query): Promise<number[]> {
      const documents: Document[] = await (await fetch("documents.json")).json();
      await contender.prepare?.();
      return thenSearch(() => contender.build(documents), query);
    },
    store: (): Promise<number> => contender.store(),
    open: (query: Query): Promise<number[]> => thenSearch(() => contender.open(), query),
    search(queries: Query[]): Timings {
      const timings: Timings = { times: [], answered: 0 };
      for (const query of queries) {
        const start = performance.now();
        const hits = contender.search(query);
        timings.times.push(performance.now() - start);
        timings.answered += Math.sign(hits.length);
      }
      return timings;
    },
    async change(document: Document): Promise<number[]> {
      const times: number[] = [];
      await timed(times, () => contender.change(document));
      return times;
    },
    close: (): void => contender.close?.(),
  };
}

export type Steps = ReturnType<typeof stepsOf>;
/** What a worker asks of the page: it has no `chrome.storage` of its own. */
export type StorageCall = { key: string; value?: string };

export function storageLocal(call: StorageCall): Promise<string> {
  const { port1, port2 } = new MessageChannel();
  postMessage(call, { transfer: [port2] });
  return new Promise((resolve) => {
    port1.onmessage = ({ data }: MessageEvent<string>) => resolve(data);
  });
}

export function serve(contender: Contender): void {
  const steps = stepsOf(contender);
  self.onmessage = async ({
    data: [step, argument],
    ports,
  }: MessageEvent<[keyof Steps, never]>) => {
    try {
      ports[0]?.postMessage({ value: await steps[step](argument) });
    } catch (error) {
      ports[0]?.postMessage({ error: `${self.name}, ${step}: ${(error as Error).message}` });
    }
  };
  postMessage("ready");
}
