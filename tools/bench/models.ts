// The multilingual model beside the English one, in the extension's own workers, so that reading
// the token table counts.

import { join } from "node:path";
import { median, printTable } from "../../scripts/support/figures.ts";
import { root } from "../../scripts/support/paths.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { readEntries } from "../eval/evaluate.ts";

const ROUNDS = 5;
const GOAL = 1.3;

const entries = readEntries(join(root, "tools/eval/sets/everyday/corpus.jsonl"));
const passages = entries.flatMap(({ title, text }) => (text ? [`${title}\n${text}`] : []));

/** Runs in a page. The models take turns, so a busy spell slows them alike. */
async function timeEach([texts, rounds]: readonly [string[], number]): Promise<number[][]> {
  const models = ["embedder", "multilingual"].map((name) => ({
    worker: new Worker("encoder-worker.js", { type: "module", name }),
    times: [] as number[],
  }));
  for (const text of Array(rounds + 1)
    .fill(texts)
    .flat()) {
    for (const { worker, times } of models) {
      const start = performance.now();
      await new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => {
          if (data !== "loading") (data.error ? reject : resolve)(data.error);
        };
        worker.postMessage({ text });
      });
      times.push(performance.now() - start);
    }
  }
  return models.map(({ times }) => times);
}

const retrace = await Retrace.launch();
try {
  const times = await retrace.control.evaluate(timeEach, [passages, ROUNDS] as const);
  const [english = [], multilingual = []] = times;
  const warm = (all: number[]): number => median(all.slice(passages.length));
  printTable("Embedding English text", {
    "A passage, median": {
      "English, ms": warm(english),
      "multilingual, ms": warm(multilingual),
      "times as long": warm(multilingual) / warm(english),
      goal: GOAL,
    },
    "The first ever": { "English, ms": english[0], "multilingual, ms": multilingual[0] },
  });
} finally {
  await retrace.close();
}
