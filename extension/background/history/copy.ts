// Copies the browser's history in, newest first, from wherever an earlier attempt stopped.

import type { HistoryCopy, Onward, RecordVisits } from "../../generated/protocol.ts";
import { readSettings } from "../../shared/settings.ts";
import { engine } from "../engine.ts";
import { type Listed, list, pathOf, toVisit, withVisits } from "./entries.ts";

/** The entries that may be one page under several addresses. They are judged together. */
interface Page {
  entries: Listed[];
  lastVisit: number;
}

/** The history as it was when the copy began or resumed. */
interface Listing {
  /** Last visited first. */
  pages: Page[];
  byUrl: Map<string | undefined, Page>;
  onward: Map<string, Onward>;
}

const BATCH_ENTRIES = 1000;
/** More addresses than this with one path are many pages, as on a video site. */
const MOST_ADDRESSES_OF_A_PAGE = 200;
const BORROWED_MATCHES = 100;
const RETRY_ALARM = "history-copy";

let running: Promise<void> | undefined;
let listing: Promise<Listing> | undefined;
let borrowed: { text: string; recorded: Promise<unknown> } | undefined;

async function listPages(): Promise<Listing> {
  const withoutFragment = ({ url = "" }: Listed): string => url.replace(/#.*/s, "");
  const pages = [...Map.groupBy(await list(), ({ url }) => pathOf(url)).values()]
    .flatMap((entries) =>
      entries.length > MOST_ADDRESSES_OF_A_PAGE
        ? [...Map.groupBy(entries, withoutFragment).values()]
        : [entries],
    )
    .map((entries) => ({
      entries,
      lastVisit: entries.reduce((last, { lastVisitTime = 0 }) => Math.max(last, lastVisitTime), 0),
    }))
    .sort((a, b) => b.lastVisit - a.lastVisit);
  const byUrl = new Map(pages.flatMap((page) => page.entries.map(({ url }) => [url, page])));
  return { pages, byUrl, onward: new Map() };
}

async function read(pages: Page[], { onward }: Listing): Promise<RecordVisits> {
  const listed = pages.flatMap(({ entries }) => entries);
  const trail = await withVisits(listed, onward);
  const visits = trail.flatMap((entry, at) => {
    const times = entry.visits.map(({ time }) => time);
    return toVisit(entry, times, listed[at]?.visitCount);
  });
  return { visits, trail };
}

/** Returns early if the copy has been called off or started over. */
async function copyRest(copy: HistoryCopy): Promise<void> {
  listing = listPages();
  const all = await listing;
  // A page revisited since the copy began has moved to the top, whether it was copied or not.
  const left = all.pages
    .filter(({ lastVisit }) => lastVisit <= copy.reached || lastVisit > copy.startedAt)
    .reverse();
  for (let { reached, progress: soFar } = copy; soFar < 1; ) {
    const batch: Page[] = [];
    for (let size = 0; size < BATCH_ENTRIES && left.length > 0; ) {
      batch.push(...left.splice(-1));
      size += batch.at(-1)?.entries.length ?? 0;
    }
    reached = Math.min(reached, Math.ceil(left.at(-1)?.lastVisit ?? 0));
    const progress = left.length === 0 ? 1 : 1 - left.length / all.pages.length;
    const fields = await read(batch, all);
    if (((await engine("historyCopy", {}))?.progress ?? 0) !== soFar) return;
    await engine("recordVisits", { ...fields, copy: { ...copy, reached, progress } });
    soFar = progress;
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
    await copyRest(copy);
  }
  await chrome.alarms.clear(RETRY_ALARM);
}

/** Does nothing when the copy is running or done. */
export function copyHistory(): Promise<void> {
  running ??= copyAll().finally(() => {
    running = listing = borrowed = undefined;
  });
  return running;
}

async function recordMatches(text: string): Promise<void> {
  listing ??= listPages();
  const [all, matches] = await Promise.all([listing, list({ text, maxResults: BORROWED_MATCHES })]);
  const pages = new Set(matches.flatMap(({ url }) => all.byUrl.get(url) ?? []));
  await engine("recordVisits", await read([...pages], all));
}

/** Takes the entries that match `text` ahead of their turn in the copy, through the same rules. */
export async function borrowMatches(text: unknown): Promise<void> {
  if (typeof text !== "string" || text.trim() === "") return;
  if (!running && !(await chrome.alarms.get(RETRY_ALARM))) return;
  if ((await engine("historyCopy", {}))?.progress === 1) return;
  // A view repeats its search whenever the archive changes, which during the copy is all the time.
  if (borrowed?.text !== text) {
    // The engine shows a failure to store them, and the search can answer without.
    borrowed = { text, recorded: recordMatches(text).catch(() => {}) };
  }
  await borrowed.recorded;
}

chrome.alarms.onAlarm.addListener(({ name }) => name === RETRY_ALARM && void copyHistory());
