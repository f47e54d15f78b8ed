// Small exports of our own, and choosing them on the import screen as a person does.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { zipSync } from "fflate";
import { until } from "./browser.mjs";
import { becomes } from "./library.mjs";

const folder = mkdtempSync(join(tmpdir(), "retrace-exports-"));
after(() => rmSync(folder, { recursive: true }));

/** Writes text or bytes as they are and anything else as JSON, and gives the path. */
export function file(name, content) {
  writeFileSync(join(folder, name), bytesOf(content));
  return join(folder, name);
}

function bytesOf(content) {
  if (content instanceof Uint8Array) return content;
  return Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
}

export function zip(files) {
  return zipSync(Object.fromEntries(Object.entries(files).map(([n, c]) => [n, bytesOf(c)])));
}

/** A ChatGPT conversation whose texts alternate between the user and the assistant. */
export function chatgpt(id, title, ...texts) {
  const node = (text, at) => {
    const author = { role: at % 2 ? "assistant" : "user" };
    const message = { author, content: { content_type: "text", parts: [text] } };
    return [`n${at}`, { parent: at ? `n${at - 1}` : null, message }];
  };
  const mapping = Object.fromEntries(texts.map(node));
  return { id, title, create_time: 1.7e9, current_node: `n${texts.length - 1}`, mapping };
}

/** Chrome's history, with `rows` visits to `pages` pages. */
export function history(rows, pages = rows) {
  const visit = (_, row) => ({
    url: `https://visited.test/${row % pages}`,
    title: `Otter ${row % pages}`,
    time_usec: 1.7e15 + row * 1e6,
  });
  return { "Browser History": Array.from({ length: rows }, visit) };
}

export function choose(page, ...paths) {
  return page.locator("input[type=file]").setInputFiles(paths);
}

const namesOf = (paths) => paths.map((path) => basename(path));
const namesIn = (report) => report.map(({ name }) => name);

/** Waits until the engine has finished with these files and the page says so. Gives each row's text. */
export async function finished(retrace, page, paths) {
  const names = namesOf(paths);
  const stages = await until(
    async () => {
      const report = await retrace.request("importReport");
      const ended = report.every(({ stage }) => ["done", "failed", "cancelled"].includes(stage));
      return ended && isDeepStrictEqual(namesIn(report), names) && report;
    },
    `the import of ${names}`,
    180_000,
  );
  // All rows are read at one moment, since the page may still show the import before.
  const rows = page.locator(".import-file");
  const read = (all) => all.map((row) => [row.querySelector("bdi").title, row.dataset.stage]);
  const expected = stages.map(({ name, stage }) => [name, stage]);
  await becomes(() => rows.evaluateAll(read), expected);
  return rows.allInnerTexts();
}

export async function importFiles(retrace, page, ...paths) {
  const before = namesIn(await retrace.request("importReport"));
  assert.notDeepEqual(namesOf(paths), before, "an import is told from the last by its file names");
  await choose(page, ...paths);
  return finished(retrace, page, paths);
}

export async function download(page, button) {
  const [saved] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

/** Every item with its text, by address. */
export async function everything(retrace) {
  const { hits } = await retrace.request("search", { query: "", limit: 1000 });
  const urls = hits.map(({ url }) => url).sort();
  return Promise.all(urls.map((url) => retrace.request("get", { url })));
}

export async function titlesFound(retrace, query) {
  const { hits } = await retrace.request("search", { query, mode: "words" });
  return hits.map(({ title }) => title);
}
