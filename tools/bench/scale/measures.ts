// What the scale benchmark does to one running extension. Times are in milliseconds.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { SearchResults } from "../../../extension/generated/protocol.ts";
import { type Envelope, unwrap } from "../../../extension/shared/messages.ts";
import type { Retrace } from "../../../scripts/support/retrace.ts";
import { output } from "../../../scripts/support/run.ts";

/** Sends each message in turn from a page of the extension, and times it there. */
export async function sendTimed<T>(
  retrace: Retrace,
  messages: object[],
): Promise<{ time: number; value: T }[]> {
  const replies = await retrace.control.evaluate(async (all) => {
    const timed: [number, Envelope][] = [];
    for (const message of all) {
      const start = performance.now();
      const reply: Envelope = await chrome.runtime.sendMessage(message);
      timed.push([performance.now() - start, reply]);
    }
    return timed;
  }, messages);
  return replies.map(([time, reply]) => ({ time, value: unwrap(reply) as T }));
}

/** The word search of each keystroke, with its twenty excerpts. */
export async function type(retrace: Retrace, query: string): Promise<number[]> {
  const keystroke = (_: string, at: number): object => ({
    type: "search",
    mode: "words",
    query: query.slice(0, at + 1),
  });
  const replies = await sendTimed<SearchResults>(retrace, [...query].map(keystroke));
  if (!replies.some(({ value }) => value.hits[0]?.excerpt))
    throw new Error(`${query} found nothing`);
  return replies.map(({ time }) => time);
}

/** The search that follows the last keystroke. Nothing, if the engine saw no use for the model. */
export async function searchMeaning(retrace: Retrace, query: string): Promise<number[]> {
  const replies = await sendTimed<SearchResults>(retrace, [{ type: "search", query }]);
  for (const { value } of replies) if (value.problem) throw new Error(value.problem.message);
  return replies.filter(({ value }) => !value.englishOnly).map(({ time }) => time);
}

/** Runs in the popup before its own script: types as soon as there is a box. */
function typeAtOnce(query: string): void {
  const firstHits = new Promise((resolve) => {
    new MutationObserver(() => {
      const box = document.querySelector<HTMLInputElement>("input[type=search]");
      if (box && !box.value) {
        box.value = query;
        box.dispatchEvent(new InputEvent("input", { bubbles: true }));
      }
      if (document.querySelector("[role=option] mark")) resolve(performance.now());
    }).observe(document, { childList: true, subtree: true });
  });
  Object.assign(globalThis, { firstHits });
}

/** From opening the popup, with the engine and the service worker stopped, to marked hits. */
export async function coldSearch(retrace: Retrace, query: string): Promise<number> {
  const popup = await retrace.context.newPage();
  await popup.addInitScript(typeAtOnce, query);
  await retrace.stopEngine();
  const session = await retrace.context.newCDPSession(retrace.control);
  await session.send("ServiceWorker.enable");
  await session.send("ServiceWorker.stopAllWorkers");
  await session.detach();
  await popup.goto(retrace.url("popup.html"), { waitUntil: "commit" });
  const time: number = await popup.evaluate("firstHits");
  await popup.close();
  return time;
}

/** The resident memory of all renderer processes, one of which holds the extension's workers. */
export async function residentBytes(retrace: Retrace): Promise<number> {
  const session = await retrace.context.browser()?.newBrowserCDPSession();
  const report = await session?.send("SystemInfo.getProcessInfo");
  await session?.detach();
  const ids = report?.processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const kilobytes = output("ps", ["-o", "rss=", "-p", String(ids)])
    .trim()
    .split(/\s+/);
  return kilobytes.reduce((sum, size) => sum + Number(size) * 1024, 0);
}

/** The files of one of the profile's storage folders. */
export function diskBytes(profile: string, storage: "IndexedDB" | "File System"): number {
  const folder = join(profile, "Default", storage);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0);
}
