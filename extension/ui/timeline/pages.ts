// The timeline's rows, fetched a page at a time.

import type { Activity, TimelineEntry } from "../../generated/protocol.ts";
import { request } from "../../shared/messages.ts";

export const PAGE = 100;

/** The filter and the open folds, which every request about a timeline names. */
export type TimelineView = Activity;

export type Pages = Map<number, TimelineEntry[]>;

export function pagesBetween(first: number, last: number): number[] {
  const start = Math.max(0, Math.floor(first / PAGE));
  return Array.from({ length: Math.floor(last / PAGE) - start + 1 }, (_, step) => start + step);
}

export function entryIn(pages: Pages, index: number): TimelineEntry | undefined {
  return pages.get(Math.floor(index / PAGE))?.[index % PAGE];
}

export function indexIn(pages: Pages, sought: TimelineEntry | undefined): number | undefined {
  const isIt = ({ time, item, fold }: TimelineEntry): boolean =>
    time === sought?.time && item.id === sought.item.id && !fold === !sought.fold;
  for (const [page, entries] of pages) {
    const at = entries.findIndex(isIt);
    if (at >= 0) return page * PAGE + at;
  }
  return undefined;
}

export async function fetchPages(view: TimelineView, numbers: number[]): Promise<Pages> {
  const pages: Pages = new Map();
  for (const page of numbers) {
    const { entries } = await request("timeline", { ...view, offset: page * PAGE, limit: PAGE });
    pages.set(page, entries);
  }
  return pages;
}
