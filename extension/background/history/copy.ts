// Copies the browser's history in, newest first, from wherever an earlier attempt stopped.

import type { HistoryCopy, NewItem } from "../../generated/protocol.ts";
import { readSettings } from "../../shared/settings.ts";
import { engine } from "../engine.ts";

type Entry = chrome.history.HistoryItem;

const PAGE_SIZE = 1000;
/** How far back Chrome keeps history, which is what progress is measured against. */
const USUAL_REACH_MS = 90 * 86_400_000;
const RETRY_ALARM = "history-copy";

let running: Promise<void> | undefined;

export function toVisit({ url = "", title = "", lastVisitTime, visitCount }: Entry): NewItem {
  return { url, title, time: lastVisitTime, visits: visitCount };
}

async function withEveryVisit(entry: Entry): Promise<NewItem> {
  const visit = toVisit(entry);
  if ((entry.visitCount ?? 0) < 2) return visit;
  const earlier = await chrome.history.getVisits({ url: visit.url });
  return {
    ...visit,
    alsoSeen: earlier.flatMap(({ visitTime }) => (visitTime ? Math.floor(visitTime) : [])),
  };
}

/**
 * An entry's `lastVisitTime` can be later than the visit that put it in the page, never earlier, so
 * moving to the page's earliest one skips nothing. When that is no progress the page is widened.
 */
async function copyPage(copy: HistoryCopy): Promise<void> {
  for (let maxResults = PAGE_SIZE; ; maxResults *= 2) {
    const query = { text: "", startTime: 0, endTime: copy.reached, maxResults };
    const page = await chrome.history.search(query);
    const fresh = page.filter(({ lastVisitTime = 0 }) => lastVisitTime <= copy.reached);
    const earliest = fresh.reduce(
      (time, { lastVisitTime = 0 }) => Math.min(time, lastVisitTime),
      copy.reached,
    );
    const reached = Math.floor(earliest) + 1;
    const done = page.length < maxResults;
    if (!done && reached >= copy.reached) continue;
    // On the first page, entries revisited since the copy began have not been copied yet either.
    const entries = copy.reached === copy.startedAt ? page : fresh;
    const progress = done ? 1 : Math.min(0.99, (copy.startedAt - reached) / USUAL_REACH_MS);
    const visits = await Promise.all(entries.map(withEveryVisit));
    await engine("recordVisits", { visits, copy: { ...copy, reached, progress } });
    return;
  }
}

async function copyAll(): Promise<void> {
  // The engine is asked each time: turning the source off and on, or erasing, moves the mark.
  while ((await readSettings()).history) {
    const startedAt = Date.now() + 1;
    const copy = (await engine("historyCopy", {})) ?? {
      startedAt,
      reached: startedAt,
      progress: 0,
    };
    if (copy.progress === 1) break;
    // Wakes the service worker to go on, should it be stopped midway.
    await chrome.alarms.create(RETRY_ALARM, { periodInMinutes: 0.5 });
    await copyPage(copy);
  }
  await chrome.alarms.clear(RETRY_ALARM);
}

/** Does nothing when the copy is running or done. */
export function copyHistory(): Promise<void> {
  running ??= copyAll().finally(() => {
    running = undefined;
  });
  return running;
}

export async function historyCopyIsUnfinished(): Promise<boolean> {
  return running !== undefined || (await chrome.alarms.get(RETRY_ALARM)) !== undefined;
}

chrome.alarms.onAlarm.addListener(({ name }) => name === RETRY_ALARM && void copyHistory());
