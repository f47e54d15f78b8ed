// Reads the browser's history into the shapes that the engine judges.

import type { HistoryEntry, NewItem, Onward } from "../../generated/protocol.ts";

export type Listed = chrome.history.HistoryItem;

/** Chrome takes 0 for "no limit", but Firefox refuses it. */
const NO_LIMIT = 2 ** 31 - 1;

/** Newest first. The browser leaves out the steps of the redirects that it recognised. */
export async function list(query: Partial<chrome.history.HistoryQuery> = {}): Promise<Listed[]> {
  const all = { text: "", startTime: 0, maxResults: NO_LIMIT };
  return (await chrome.history.search({ ...all, ...query })).filter(({ url }) => isOnTheWeb(url));
}

export function isOnTheWeb(url = ""): boolean {
  return url.startsWith("http");
}

/** Without its query and its fragment. */
export function pathOf(url = ""): string {
  return url.replace(/[?#].*/s, "");
}

export async function visitTimes(url: string): Promise<number[]> {
  const visits = await chrome.history.getVisits({ url });
  return visits.map(({ visitTime = 0 }) => Math.floor(visitTime));
}

/**
 * Adds each entry's visits. `onward` holds, by visit, the first that it referred to; a caller that
 * reads the history in batches passes the same one each time.
 */
export async function withVisits(
  listed: Listed[],
  onward: Map<string, Onward> = new Map(),
): Promise<HistoryEntry[]> {
  const read = async ({ url = "", title }: Listed): Promise<HistoryEntry> => ({
    url,
    title: title ?? "",
    visits: (await chrome.history.getVisits({ url })).map((visit) => ({
      id: visit.visitId,
      time: Math.floor(visit.visitTime ?? 0),
      from: Number(visit.referringVisitId) > 0 ? visit.referringVisitId : undefined,
      transition: visit.transition,
    })),
  });
  const entries = await Promise.all(listed.map(read));
  for (const { url, visits } of entries) {
    for (const { from, time, transition } of visits) {
      if (from && time < (onward.get(from)?.time ?? Number.POSITIVE_INFINITY)) {
        onward.set(from, { url, time, transition });
      }
    }
  }
  for (const visit of entries.flatMap(({ visits }) => visits)) visit.onward = onward.get(visit.id);
  return entries;
}

/** None for no times, as when the entry was deleted a moment ago. */
export function toVisit({ url, title }: HistoryEntry, times: number[], total?: number): NewItem[] {
  const [time, ...alsoSeen] = times.toSorted((a, b) => b - a);
  return time === undefined ? [] : [{ url, title, time, alsoSeen, visits: total }];
}
