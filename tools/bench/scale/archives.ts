// Browser profiles that hold large archives. They are kept, and an interrupted fill goes on.

import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { sha256Of } from "../../../scripts/support/download.ts";
import { cacheDir, extensionDir } from "../../../scripts/support/paths.ts";
import { Retrace } from "../../../scripts/support/retrace.ts";
import { say } from "../../../scripts/support/run.ts";
import { mainText, rustDocPages } from "../rust-docs.ts";
import { Writer } from "./writer.ts";

const ITEMS_PER_STEP = 5_000;
const SETTLE_MS = 3_600_000;
const BOOKS =
  /^(book|cargo|edition-guide|embedded-book|nomicon|reference|rustc|rustdoc)\b(?!.*print)/;
const folder = join(cacheDir, "scale");

export interface Shape {
  name: string;
  items: number;
  chatEvery: number;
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

async function fill(
  { name, items, chatEvery, profile }: Archive,
  lexicon: string[],
): Promise<void> {
  const extension = await extensionWithSeededVectors();
  const retrace = await Retrace.launch({ profile, extension });
  try {
    await retrace.onboard();
    const entryPoints = [join(import.meta.dirname, "filler.ts")];
    const { outputFiles } = await build({ entryPoints, bundle: true, write: false });
    await retrace.control.evaluate(outputFiles[0]?.text ?? "");
    for (let from = (await retrace.request("status")).items; from < items; from += ITEMS_PER_STEP) {
      say(`Filling the archive of ${name}: ${from} so far`);
      const range = [from, Math.min(items, from + ITEMS_PER_STEP)];
      await retrace.control.evaluate(
        `addItems(...${JSON.stringify([lexicon, chatEvery, ...range])})`,
      );
    }
    await retrace.settled(SETTLE_MS);
  } finally {
    await retrace.close();
    rmSync(extension, { recursive: true });
  }
}

export async function filledArchives(shapes: Shape[]): Promise<Archive[]> {
  const lexicon = readLexicon();
  const recipe = sha256Of(lexicon + readFileSync(join(import.meta.dirname, "writer.ts"), "utf8"));
  mkdirSync(folder, { recursive: true });
  const archives = [];
  for (const shape of shapes) {
    const profile = join(folder, `${shape.items}-${recipe.slice(0, 12)}`);
    const archive = { ...shape, profile, writer: new Writer(lexicon, shape.chatEvery) };
    const filled = join(profile, "filled");
    if (!existsSync(filled)) await fill(archive, lexicon);
    writeFileSync(filled, "");
    archives.push(archive);
  }
  say(`The archives are kept for the next run in ${folder}`);
  return archives;
}
