// One search from a new process: `retrace`, ripgrep and SQLite FTS5 over the same text.
//
// `npm run bench -- terminal [ITEMS]`. See docs/figures.md.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { compileProgram } from "../../scripts/build/program.ts";
import { median, percentile, printTable, timed } from "../../scripts/support/figures.ts";
import { cacheDir, programPath } from "../../scripts/support/paths.ts";
import { Random } from "../../scripts/support/random.ts";
import { installSystemPackage, say, which } from "../../scripts/support/run.ts";
import { readLexicon } from "./scale/archives.ts";
import { Writer } from "./scale/writer.ts";

const ITEMS = Number(process.argv[2] ?? 100_000);
const BATCH = 500;
const QUERIES = 20;

const folder = join(cacheDir, "terminal", String(ITEMS));
const [data, texts, database] = ["archive", "texts", "fts5.sqlite"].map((name) =>
  join(folder, name),
) as [string, string, string];
const writer = new Writer(readLexicon(), 5);

function peer(program: string, systemPackage: string): string {
  const path = which(program) ?? (installSystemPackage(systemPackage) && which(program));
  if (!path) throw new Error(`Install ${systemPackage} to run this benchmark.`);
  return path;
}
const [ripgrep, sqlite] = [peer("rg", "ripgrep"), peer("sqlite3", "sqlite3")];

/** Gives the items as lines of JSON, and on the way writes each as a file of text. */
function* batches(): Generator<string> {
  for (let from = 0; from < ITEMS; from += BATCH) {
    const length = Math.min(BATCH, ITEMS - from);
    const items = Array.from({ length }, (_, nth) => writer.item(from + nth));
    mkdirSync(join(texts, String(from)), { recursive: true });
    for (const [nth, { title, text, turns }] of items.entries()) {
      const parts = [title, text ?? "", ...(turns ?? []).map((turn) => turn.text)];
      writeFileSync(join(texts, String(from), `${nth}.txt`), parts.join("\n\n"));
    }
    yield `${JSON.stringify(items)}\n`;
  }
}

async function fill(): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  say(`Filling an archive, a folder and an FTS5 table with ${ITEMS} items (once)`);
  const built = await compileProgram("--example", "fill");
  const filler = spawn(join(built, "examples/fill"), [data], { stdio: ["pipe", 1, 2] });
  const ended = new Promise((resolve) => filler.on("close", resolve));
  if (filler.stdin) await pipeline(batches(), filler.stdin);
  if ((await ended) !== 0) throw new Error("The archive could not be filled.");
  const sql = `CREATE VIRTUAL TABLE items USING fts5(text, tokenize = 'porter unicode61');
    INSERT INTO items SELECT CAST(data AS TEXT) FROM fsdir('texts') WHERE name LIKE '%.txt';
    INSERT INTO items(items) VALUES ('optimize');`;
  execFileSync(sqlite, [database, sql], { cwd: folder });
  writeFileSync(join(folder, "filled"), "");
}
if (!existsSync(join(folder, "filled"))) await fill();

const retrace = (...args: string[]): string[] => [programPath, "--data", data, ...args];
const CONTENDERS: Record<string, (words: string[]) => string[]> = {
  "Retrace, words and meaning": (words) => retrace("search", ...words),
  "Retrace, words": (words) => retrace("search", "--mode=words", ...words),
  "ripgrep, unranked": (words) => [ripgrep, "-ilF", ...words.map((it) => `-e${it}`), texts],
  "SQLite FTS5, words": (words) => [
    ...[sqlite, database],
    `SELECT snippet(items, 0, '[', ']', '…', 30) FROM items
      WHERE items MATCH '${words.map((it) => `"${it}"`).join(" OR ")}' ORDER BY rank LIMIT 20`,
  ],
};

function outputOf([program = "", ...args]: string[]): string {
  const { status, stdout, stderr } = spawnSync(program, args, { maxBuffer: 2 ** 28 });
  // For two of them, 1 means that nothing was found.
  if ((status !== 0 && status !== 1) || (program === sqlite && status !== 0)) {
    throw new Error(`${program} failed: ${stderr}`);
  }
  return stdout.toString();
}

const { items, pending } = JSON.parse(outputOf(retrace("status", "--json")));
if (pending > 0) throw new Error(`${pending} items are not indexed. Delete ${folder}.`);
const random = new Random(18);
const times = new Map(Object.keys(CONTENDERS).map((name): [string, number[]] => [name, []]));
// The first round only brings each one's files into the system's cache.
for (let round = 0; round <= QUERIES; round++) {
  const words = writer.query(random.below(ITEMS), random).split(" ");
  for (const [name, command] of Object.entries(CONTENDERS)) {
    await timed((round > 0 && times.get(name)) || [], () => outputOf(command(words)));
  }
}
const [own = []] = times.values();
const rows = [...times].map(([name, ms]) => [
  name,
  { "median ms": median(ms), "p95 ms": percentile(ms, 0.95), ratio: median(ms) / median(own) },
]);
printTable(`A new process, ${items} items`, Object.fromEntries(rows));
