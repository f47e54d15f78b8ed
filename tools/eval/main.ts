// Scores the engine's ranking on labelled sets, beside its peers. See docs/figures.md.

import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { dataDir, root } from "../../scripts/support/paths.ts";
import { say } from "../../scripts/support/run.ts";
import { evaluate } from "./evaluate.ts";
import { quoteSets } from "./quotes.ts";

const hasQueries = (folder: string): boolean => existsSync(join(folder, "queries.jsonl"));

/** The folder itself if it is a set, otherwise the sets in it. */
function setsIn(folder: string): string[] {
  if (hasQueries(folder)) return [folder];
  const inside = existsSync(folder) ? readdirSync(folder).sort() : [];
  const sets = inside.map((name) => join(folder, name)).filter(hasQueries);
  if (sets.length === 0) throw new Error(`There is no queries.jsonl in or below ${folder}`);
  return sets;
}

function defaultFolder(): string {
  const outside = join(dataDir, "eval");
  if (existsSync(outside)) return outside;
  say("No outside sets were found (RETRACE_DATA), so only the project's own small set is scored");
  return join(root, "tools/eval/sets");
}

const { values, positionals } = parseArgs({
  options: {
    tune: { type: "boolean", default: false },
    quotes: { type: "boolean", default: false },
  },
  allowPositionals: true,
});
const named = positionals.map((path) => resolve(process.env.INIT_CWD ?? ".", path));
const folders = (named.length > 0 ? named : [defaultFolder()]).flatMap(setsIn);
say("Scoring. The first run takes minutes; later runs reuse the models' outputs");
const quotes = named.length > 0 ? [] : quoteSets();
await evaluate(values.quotes ? [] : folders, { tune: values.tune, quotes });
