// Real MiniLM vectors for measuring recall: the prose of the Rust toolchain's documentation.

import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { runEncoder } from "../../../scripts/build/models.ts";
import { sha256Of } from "../../../scripts/support/download.ts";
import { cacheDir } from "../../../scripts/support/paths.ts";
import { output, say } from "../../../scripts/support/run.ts";
import { rustDocPages } from "../rust-docs.ts";

export const STORED = 100_000;
const QUERIES = 200;
/** Short, so that the documentation yields enough different ones and they embed in minutes. */
const WORDS_PER_TEXT = 10;

function wordsOf(html: string): string[] {
  return html.replace(/<[^>]*>|&#?\w+;/g, "").match(/\S+/g) ?? [];
}

/** A fixed pseudo-random choice. */
function sample(texts: Set<string>, count: number): string[] {
  if (texts.size < count) throw new Error(`The Rust docs gave ${texts.size} texts of ${count}`);
  const hashed = [...texts].map((text) => sha256Of(text).slice(0, 16) + text);
  return hashed
    .sort()
    .slice(0, count)
    .map((entry) => entry.slice(16));
}

/** Stored texts are runs of words from paragraphs. Queries are headings, which are not stored. */
function texts(): { stored: string[]; queries: string[] } {
  const [runs, headings] = [new Set<string>(), new Set<string>()];
  for (const [, html] of rustDocPages()) {
    for (const [, tag, content = ""] of html.matchAll(/<(p|li|h2)(?: id="[^"]*")?>(.*?)<\/\1>/gs)) {
      const words = wordsOf(content);
      if (tag === "h2" && words.length >= 3) headings.add(words.join(" "));
      for (
        let at = 0;
        tag !== "h2" && at + WORDS_PER_TEXT / 2 <= words.length;
        at += WORDS_PER_TEXT
      ) {
        runs.add(words.slice(at, at + WORDS_PER_TEXT).join(" "));
      }
    }
  }
  for (const text of runs) headings.delete(text);
  return { stored: sample(runs, STORED), queries: sample(headings, QUERIES) };
}

/** The paths of two files of 32-bit floats, which are made once and cached. */
export function realVectors(model: string): { stored: string; queries: string } {
  const recipe = [basename(model), output("rustc", ["--version"]), STORED, QUERIES, WORDS_PER_TEXT];
  const stem = join(cacheDir, "vectors", sha256Of(recipe.join()));
  const paths = { stored: `${stem}.stored`, queries: `${stem}.queries` };
  if (existsSync(paths.stored)) return paths;

  say(`Embedding ${STORED} texts from the Rust docs, which takes a few minutes the first time`);
  mkdirSync(dirname(stem), { recursive: true });
  const chosen = texts();
  for (const part of ["queries", "stored"] as const) {
    writeFileSync(`${stem}.json`, JSON.stringify(chosen[part]));
    runEncoder("embed", model, `${stem}.json`, `${stem}.partial`);
    renameSync(`${stem}.partial`, paths[part]);
  }
  rmSync(`${stem}.json`);
  return paths;
}
