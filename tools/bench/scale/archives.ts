// Browser profiles that hold large archives. They are kept, and an interrupted fill goes on.

import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { sha256Of } from "../../../scripts/support/download.ts";
import { cacheDir, extensionDir } from "../../../scripts/support/paths.ts";
import { Retrace } from "../../../scripts/support/retrace.ts";
import { say } from "../../../scripts/support/run.ts";
import { mainText, rustDocPages } from "../rust-docs.ts";
import { Writer } from "./writer.ts";

const ITEMS_PER_STEP = 5_000;
const VISITS_PER_STEP = 50_000;
const SETTLE_MS = 3_600_000;
const BOOKS =
  /^(book|cargo|edition-guide|embedded-book|nomicon|reference|rustc|rustdoc)\b(?!.*print)/;
const folder = join(cacheDir, "scale");

export interface Shape {
  name: string;
  /** With text. */
  items: number;
  chatEvery: number;
  /** Title-only items beside those. They are added to a copy of the archive that has none. */
  visits?: number;
}

export interface Archive extends Shape {
  profile: string;
  writer: Writer;
}

/** The words of the Rust books, commonest first. */
export function readLexicon(): string[] {
  const counts = new Map<string, number>();
  for (const [, html] of rustDocPages((path) => BOOKS.test(path))) {
    for (const word of mainText(html)
      .toLowerCase()
      .match(/\b[a-z]+\b/g) ?? []) {
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  return [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}

/** A copy of the built extension that differs only in where passages' vectors come from. */
async function extensionWithSeededVectors(): Promise<string> {
  const copy = join(folder, "extension");
  cpSync(extensionDir, copy, { recursive: true });
  const entryPoints = { "encoder-worker": join(import.meta.dirname, "seeded-encoder.ts") };
  await build({ entryPoints, outdir: copy, bundle: true, format: "esm" });
  return copy;
}

async function fill(shape: Shape, profile: string, lexicon: string[]): Promise<void> {
  const extension = await extensionWithSeededVectors();
  const retrace = await Retrace.launch({ profile, extension });
  try {
    await retrace.onboard();
    // Invented words can pass for another language, and a change of model would embed them all again.
    await retrace.request("configure", { settings: { languages: "english" } });
    const entryPoints = [join(import.meta.dirname, "filler.ts")];
    const { outputFiles } = await build({ entryPoints, bundle: true, write: false });
    await retrace.control.evaluate(outputFiles[0]?.text ?? "");
    const total = shape.items + (shape.visits ?? 0);
    const step = shape.visits ? VISITS_PER_STEP : ITEMS_PER_STEP;
    const { items: present } = await retrace.request("status");
    // The default rules keep a few out, so the count can be a little behind.
    for (let from = Math.max(present, shape.visits ? shape.items : 0); from < total; from += step) {
      say(`Filling the archive of ${shape.name}: ${from} so far`);
      const args = [lexicon, shape, from, Math.min(total, from + step)];
      await retrace.control.evaluate(`addItems(...${JSON.stringify(args)})`);
    }
    await retrace.settled(SETTLE_MS);
  } finally {
    await retrace.close();
    rmSync(extension, { recursive: true });
  }
}

/** Changes when the writer makes other items, so that a kept archive is never a stale one. */
function recipeOf(lexicon: string[], { items, chatEvery, visits }: Shape): string {
  const writer = new Writer(lexicon, chatEvery);
  const sample = (_: unknown, nth: number): unknown[] => [
    writer.item(nth),
    visits && writer.visit(nth),
  ];
  const hash = sha256Of(JSON.stringify(Array.from({ length: 50 }, sample)));
  return `${items + (visits ?? 0)}-${hash.slice(0, 12)}`;
}

async function filledProfile(shape: Shape, lexicon: string[]): Promise<string> {
  const profile = join(folder, recipeOf(lexicon, shape));
  if (shape.visits && !existsSync(profile)) {
    const withoutVisits = await filledProfile({ ...shape, visits: undefined }, lexicon);
    const copy = `${profile}-partial`;
    rmSync(copy, { recursive: true, force: true });
    cpSync(withoutVisits, copy, { recursive: true });
    rmSync(join(copy, "filled"));
    renameSync(copy, profile);
  }
  if (!existsSync(join(profile, "filled"))) await fill(shape, profile, lexicon);
  writeFileSync(join(profile, "filled"), "");
  return profile;
}

export async function filledArchives(shapes: Shape[]): Promise<Archive[]> {
  const lexicon = readLexicon();
  mkdirSync(folder, { recursive: true });
  const archives = [];
  for (const shape of shapes) {
    const profile = await filledProfile(shape, lexicon);
    archives.push({ ...shape, profile, writer: new Writer(lexicon, shape.chatEvery) });
  }
  say(`The archives are kept for the next run in ${folder}`);
  return archives;
}
