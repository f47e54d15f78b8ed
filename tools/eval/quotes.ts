// Joins the questions in answers.tsv to the outside texts that answer them.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { dataDir } from "../../scripts/support/paths.ts";
import { readEntries } from "./evaluate.ts";

/** Each has its page's title and the text that the benchmark's makers marked. */
function articles(folder: string): object[] {
  const truth: Record<string, { articleBody: string }> = JSON.parse(
    readFileSync(join(folder, "ground-truth.json"), "utf8"),
  );
  return Object.entries(truth).map(([_id, { articleBody }]) => {
    const html = gunzipSync(readFileSync(join(folder, "html", `${_id}.html.gz`))).toString();
    const title = html.match(/<title[^>]*>([^<]*)/)?.[1]?.trim() ?? "";
    return { _id, title, text: articleBody };
  });
}

function labelled(set: string, textOf: (question: string) => string | undefined): object[] {
  const lines = readFileSync(join(import.meta.dirname, "answers.tsv"), "utf8").split("\n");
  return lines.flatMap((line) => {
    const [name, question = "", answers = ""] = line.split("\t");
    return name === set ? [{ text: textOf(question), answers: answers.split("|") }] : [];
  });
}

/** Those whose texts are there. */
export function quoteSets(): object[] {
  const [pages, chats] = [join(dataDir, "pages"), join(dataDir, "eval/longmemeval")];
  const sets = [];
  if (existsSync(pages)) {
    const questions = labelled("articles", (question) => question);
    sets.push({ name: "articles", documents: articles(pages), questions });
  }
  if (existsSync(chats)) {
    const asked = readEntries(join(chats, "queries.jsonl"));
    const questions = labelled("longmemeval", (id) => asked.find((it) => it._id === id)?.text);
    const documents = readEntries(join(chats, "corpus.jsonl"));
    sets.push({ name: "longmemeval", documents, questions });
  }
  return sets;
}
