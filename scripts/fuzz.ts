// Runs the targets in fuzz/ under libFuzzer. The flags are cargo-fuzz's, less the address
// sanitizer, which needs a nightly compiler.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { printTable, type Table } from "./support/figures.ts";
import { root } from "./support/paths.ts";
import { output, run, say } from "./support/run.ts";

/** Each target, with the code whose strings make its dictionary. */
const TARGETS: Record<string, string[]> = {
  "word-files": [],
  "vector-files": [],
  query: ["core/src/query"],
  minisearch: ["core/src/index/minisearch"],
  import: ["formats/src"],
  locus: ["formats/src"],
  provider: ["providers/src"],
  request: ["protocol/src", "core/src/urls", "core/src/privacy"],
};
const COVERAGE = ["level=4", "inline-8bit-counters", "pc-table", "trace-compares"];
const RUSTFLAGS = [
  "--cfg fuzzing -C passes=sancov-module",
  ...COVERAGE.map((option) => `-C llvm-args=-sanitizer-coverage-${option}`),
].join(" ");
const LIMITS = ["-max_len=8192", "-timeout=20", "-malloc_limit_mb=512"];

const folder = join(root, "fuzz");

/** A fuzzer rarely guesses a keyword, so it is given the literals and field names of the code. */
function dictionary(sources: string[]): string {
  const code = sources.flatMap((source) =>
    readdirSync(join(root, "crates", source), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".rs"))
      .map((name) => readFileSync(join(root, "crates", source, name), "utf8")),
  );
  const words = [...code.join().matchAll(/"([\w<>/.:=-]{2,40})"|\b(\w+): [A-Zuifb]/g)].flatMap(
    ([, literal, field = ""]) =>
      literal ?? [field, field.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())],
  );
  return [...new Set(words)].map((word) => `"${word}"\n`).join("");
}

function fuzz(program: string, target: string, seconds: string): Table[string] {
  const [corpus, artifacts] = [join(folder, "corpus", target), join(folder, "artifacts")];
  for (const path of [corpus, artifacts]) mkdirSync(path, { recursive: true });
  const words = dictionary(TARGETS[target] ?? []);
  writeFileSync(`${corpus}.dict`, words);
  const { status, stderr } = spawnSync(
    program,
    [
      ...[corpus, join(folder, "seeds", target)].filter(existsSync),
      ...(words ? [`-dict=${corpus}.dict`] : []),
      ...LIMITS,
      `-max_total_time=${seconds}`,
      `-artifact_prefix=${artifacts}/${target}-`,
      "-print_final_stats=1",
    ],
    { encoding: "utf8", maxBuffer: 2 ** 30 },
  );
  if (status !== 0) {
    console.error(stderr.split(/^#\d+\t.*\n/m).at(-1));
    console.error(`To see it again, run ${program} with the path of that file.`);
    process.exitCode = 1;
  }
  const last = (pattern: RegExp): number => Number([...stderr.matchAll(pattern)].at(-1)?.[1]);
  return {
    inputs: last(/number_of_executed_units: (\d+)/g),
    "edges reached": last(/ cov: (\d+)/g),
    result: status === 0 ? "nothing found" : "FAILED",
  };
}

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "60" } },
  allowPositionals: true,
});
if (!/^[1-9]\d*$/.test(values.seconds)) throw new Error("--seconds takes a whole number above 0");
const known = Object.keys(TARGETS);
const unknown = positionals.find((name) => !known.includes(name));
if (unknown)
  throw new Error(`There is no target named ${unknown}. Choose from ${known.join(", ")}.`);
const chosen = positionals.length > 0 ? positionals : known;

say("Compiling the fuzz targets");
// Naming the platform keeps the flags away from build scripts, which do not link libFuzzer.
const platform = output("rustc", ["--print", "host-tuple"]).trim();
const where = ["--manifest-path=fuzz/Cargo.toml", "--target-dir=fuzz/target", "--target", platform];
run("cargo", ["build", "--quiet", ...where, ...chosen.map((name) => `--bin=${name}`)], {
  RUSTFLAGS,
});

const table: Table = {};
for (const target of chosen) {
  say(`Fuzzing ${target} for ${values.seconds} s`);
  table[target] = fuzz(join(folder, "target", platform, "debug", target), target, values.seconds);
}
printTable("Target", table);
