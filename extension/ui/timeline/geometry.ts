// Where each day's heading and each entry lies. Both take one slot, of one height.

import type { DayCount } from "../../generated/protocol.ts";

/**
 * Browsers clip an element at 17 to 33 million device pixels. A list taller than this keeps this
 * height, and a pixel of scrolling moves it by more than a pixel.
 */
const MAX_HEIGHT = 6_000_000;

export interface Day {
  /** Local midnight. */
  time: number;
  entries: number;
  firstEntry: number;
  /** The slot of its heading. */
  slot: number;
}

export function layOut(counts: DayCount[]): Day[] {
  let seen = 0;
  return counts.map(({ day, entries }, index) => {
    const firstEntry = seen;
    seen += entries;
    return {
      time: new Date(`${day}T00:00`).getTime(),
      entries,
      firstEntry,
      slot: firstEntry + index,
    };
  });
}

export function entryCount(days: Day[]): number {
  const last = days.at(-1);
  return last ? last.firstEntry + last.entries : 0;
}

/** The index of the day that holds a slot, or an entry. */
export function dayIndex(days: Day[], by: "slot" | "firstEntry", position: number): number {
  let [low, high] = [0, days.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((days[middle]?.[by] ?? 0) <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function slotOfEntry(days: Day[], entry: number): number {
  return entry + dayIndex(days, "firstEntry", entry) + 1;
}

/** The entry in a slot; for a heading, the first beneath it. */
export function entryNear(days: Day[], slot: number): number {
  const index = dayIndex(days, "slot", slot);
  return Math.max(days[index]?.firstEntry ?? 0, slot - index - 1);
}

/** The scrolling element's height, and how far the list moves for each pixel scrolled. */
export function scrollRange(listHeight: number, viewHeight: number): [number, number] {
  if (listHeight <= MAX_HEIGHT) return [listHeight, 1];
  return [MAX_HEIGHT, (listHeight - viewHeight) / (MAX_HEIGHT - viewHeight)];
}
