// Follows the browser's history, and lends it to searches until the copy is done.

import type { NewItem } from "../generated/protocol.ts";
import { readSettings } from "../shared/settings.ts";
import { isPaused } from "./badge.ts";
import { engine } from "./engine.ts";
import { copyHistory, historyCopyIsUnfinished, toVisit } from "./history-copy.ts";
import { route } from "./router.ts";

/** A visit is reported before its page has a title, so the title is looked up this much later. */
const TITLE_DELAYS_MS = [1000, 10_000];
const BORROWED_MATCHES = 100;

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

chrome.history.onVisitRemoved.addListener(async ({ allHistory, urls = [] }) => {
  if ((await readSettings()).followDeletions) await engine("historyRemoved", { allHistory, urls });
});

async function historyMatches(text: unknown): Promise<NewItem[] | undefined> {
  if (typeof text !== "string" || !(await historyCopyIsUnfinished())) return undefined;
  if (!(await readSettings()).history) return undefined;
  const entries = await chrome.history.search({ text, startTime: 0, maxResults: BORROWED_MATCHES });
  return entries.map(toVisit);
}

route("search", {
  from: ["page", "overlay"],
  async handle(fields) {
    // One such lookup can take most of a second, which a keystroke's word hits must not wait for.
    const visits = fields.mode === "words" ? undefined : await historyMatches(fields.query);
    // Copied ahead of their turn, they pass the same rules and get the same ranking as the rest.
    if (visits) await engine("recordVisits", { visits });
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
