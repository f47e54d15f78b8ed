// Runs the peers here, and the engine natively, over labelled sets.

import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packedModels } from "../../scripts/build/models.ts";
import { cacheDir } from "../../scripts/support/paths.ts";
import { run } from "../../scripts/support/run.ts";
import { type Entry, peerRankings } from "./peers.ts";

export interface SetReport {
  name: string;
  runs: { method: string; scores: { ndcg: number }; rankings: Record<string, string[]> }[];
}

export function readEntries(path: string): Entry[] {
  const lines = new TextDecoder().decode(readFileSync(path)).split("\n");
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? [JSON.parse(line)] : [];
    } catch (cause) {
      throw new Error(`${path}, line ${index + 1}, is not JSON`, { cause });
    }
  });
}

async function withPeers(folder: string): Promise<object> {
  const read = (name: string): Entry[] => readEntries(join(folder, name));
  return { folder, peers: await peerRankings(read("corpus.jsonl"), read("queries.jsonl")) };
}

const hasCorpus = (folder: string): boolean => existsSync(join(folder, "corpus.jsonl"));

interface Options {
  tune?: boolean;
  /** A build of `retrace-eval`. By default one is made that is quick enough for large sets. */
  program?: string;
  /** The sets on which Ask's quotes are scored. */
  quotes?: object[];
}

/** Prints the tables too. A folder with queries and no corpus holds off-topic queries. */
export async function evaluate(
  folders: string[],
  { tune = false, program, quotes = [] }: Options = {},
): Promise<SetReport[]> {
  const cache = join(cacheDir, "eval");
  mkdirSync(cache, { recursive: true });
  const job = {
    models: await packedModels(),
    cache,
    tune,
    quotes,
    sets: await Promise.all(folders.filter(hasCorpus).map(withPeers)),
    offTopic: folders.filter((folder) => !hasCorpus(folder)),
  };
  const scratch = mkdtempSync(join(tmpdir(), "retrace-eval-"));
  try {
    const [path, results] = [join(scratch, "job.json"), join(scratch, "results.json")];
    writeFileSync(path, JSON.stringify({ ...job, results }));
    if (program) run(program, [path]);
    else run("cargo", ["run", "--quiet", "--profile=quick", "--package=retrace-eval", "--", path]);
    return JSON.parse(readFileSync(results, "utf8"));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
