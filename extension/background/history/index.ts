// Follows the browser's history, and lends it to searches until the copy is done.

import { RequestError } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { isPaused } from "../badge.ts";
import { engine } from "../engine.ts";
import { route } from "../router.ts";
import { copyHistory, historyCopyIsUnfinished, toVisit } from "./copy.ts";
import "./deletions.ts";

/** A visit is reported before its page has a title, so the title is looked up this much later. */
const TITLE_DELAYS_MS = [1000, 10_000];
const BORROWED_MATCHES = 100;

let borrowed: { text: string; recorded: Promise<unknown> } | undefined;
/** By search box, while one is on its way to the engine. */
const newestSearches = new Map<string, object>();

async function recordTitle(url: string, visitedAt: number): Promise<void> {
  const recent = await chrome.history.search({
    text: "",
    startTime: visitedAt - 1,
    maxResults: 1000,
  });
  const entry = recent.find((candidate) => candidate.url === url);
  if (!entry?.title) return;
  await engine("recordVisits", { visits: [{ url, title: entry.title, time: visitedAt }] });
}

chrome.history.onVisited.addListener(async (entry) => {
  const { url = "", lastVisitTime = Date.now() } = entry;
  const settings = await readSettings();
  if (!url.startsWith("http") || !settings.history || isPaused(settings)) return;
  for (const delay of TITLE_DELAYS_MS) setTimeout(recordTitle, delay, url, lastVisitTime);
  // After `pushState` the event carries the previous page's title.
  await engine("recordVisits", { visits: [{ ...toVisit(entry), title: "" }] });
});

/** Takes the entries that match `text` ahead of their turn in the copy, through the same rules. */
async function borrowMatches(text: unknown): Promise<void> {
  if (typeof text !== "string" || text.trim() === "" || !(await historyCopyIsUnfinished())) return;
  const copy = await engine("historyCopy", {});
  if (copy?.progress === 1) return;
  // A view repeats its search whenever the archive changes, which during the copy is all the time.
  if (borrowed?.text !== text) {
    const endTime = copy?.reached ?? Date.now();
    const query = { text, startTime: 0, endTime, maxResults: BORROWED_MATCHES };
    const recorded = chrome.history.search(query).then((entries) => {
      const uncopied = entries.filter(({ lastVisitTime = 0 }) => lastVisitTime <= endTime);
      return engine("recordVisits", { visits: uncopied.map(toVisit) });
    });
    // The engine shows a failure to store them, and the search can answer without.
    borrowed = { text, recorded: recorded.catch(() => {}) };
  }
  await borrowed.recorded;
}

route("search", {
  from: ["page", "overlay"],
  async handle(fields) {
    const { searchBox, mode, query } = fields;
    if (searchBox) newestSearches.set(searchBox, fields);
    // One such lookup can take most of a second, which a keystroke's word hits must not wait for.
    if (mode !== "words") await borrowMatches(query);
    if (searchBox) {
      // Arriving late, it would cancel the newer search instead of being cancelled by it.
      if (newestSearches.get(searchBox) !== fields) {
        throw new RequestError("cancelled", "A newer search took its place");
      }
      newestSearches.delete(searchBox);
    }
    return engine("search", fields);
  },
});

route("status", {
  from: ["page"],
  async handle() {
    const status = await engine("status", {});
    if (status.historyCopy !== null) void copyHistory();
    return status;
  },
});

route("recordVisits", { from: [] });
route("historyRemoved", { from: [] });
