// Runs MiniSearch here, and the engine natively, over labelled sets.

import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import MiniSearch from "minisearch";
import { packedModels } from "../../scripts/build/models.ts";
import { cacheDir } from "../../scripts/support/paths.ts";
import { run } from "../../scripts/support/run.ts";

export interface SetReport {
  name: string;
  runs: { method: string; scores: { ndcg: number }; rankings: Record<string, string[]> }[];
}

interface Entry {
  _id: string;
  title?: string;
  text: string;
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

/** The ten best documents for each query, with MiniSearch's default options. */
function miniSearchRankings(folder: string): Record<string, string[]> {
  const index = new MiniSearch<Entry>({ fields: ["title", "text"], idField: "_id" });
  index.addAll(readEntries(join(folder, "corpus.jsonl")));
  const best = ({ _id, text }: Entry): [string, string[]] => {
    const hits = index.search(text).slice(0, 10);
    return [_id, hits.map((hit) => hit.id)];
  };
  return Object.fromEntries(readEntries(join(folder, "queries.jsonl")).map(best));
}

const hasCorpus = (folder: string): boolean => existsSync(join(folder, "corpus.jsonl"));

/** Prints the tables too. A folder with queries and no corpus holds off-topic queries. */
export async function evaluate(
  folders: string[],
  { tune = false, profile = "quick" }: { tune?: boolean; profile?: string } = {},
): Promise<SetReport[]> {
  const cache = join(cacheDir, "eval");
  mkdirSync(cache, { recursive: true });
  const job = {
    ...(await packedModels()),
    cache,
    tune,
    sets: folders.filter(hasCorpus).map((folder) => ({ folder, peer: miniSearchRankings(folder) })),
    offTopic: folders.filter((folder) => !hasCorpus(folder)),
  };
  const scratch = mkdtempSync(join(tmpdir(), "retrace-eval-"));
  try {
    const [path, results] = [join(scratch, "job.json"), join(scratch, "results.json")];
    writeFileSync(path, JSON.stringify({ ...job, results }));
    run("cargo", ["run", "--quiet", "--profile", profile, "--package", "retrace-eval", "--", path]);
    return JSON.parse(readFileSync(results, "utf8"));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
