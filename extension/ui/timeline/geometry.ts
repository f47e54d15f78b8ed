// Where each heading and each row lies. All take one slot, of one height.

import type { DayCount } from "../../generated/protocol.ts";

/**
 * Browsers clip an element at 17 to 33 million device pixels. A list taller than this keeps this
 * height, and a pixel of scrolling moves it by more than a pixel.
 */
const MAX_HEIGHT = 6_000_000;

/** A day's or a sitting's. */
export interface Heading {
  slot: number;
  /** The row beneath it. */
  firstRow: number;
}

export interface Day extends Heading {
  /** Local midnight. */
  time: number;
  /** Those in folds are included. */
  entries: number;
}

export interface Outline {
  days: Day[];
  /** Those of the days and of the sittings together. */
  headings: Heading[];
  rows: number;
  entries: number;
}

export function layOut(counts: DayCount[]): Outline {
  const outline: Outline = { days: [], headings: [], rows: 0, entries: 0 };
  function headingAbove(firstRow: number): Heading {
    const heading = { firstRow, slot: firstRow + outline.headings.length };
    outline.headings.push(heading);
    return heading;
  }
  for (const { day, entries, rows, headings } of counts) {
    const time = new Date(`${day}T00:00`).getTime();
    outline.days.push({ ...headingAbove(outline.rows), time, entries });
    for (const row of headings) headingAbove(outline.rows + row);
    outline.rows += rows;
    outline.entries += entries;
  }
  return outline;
}

/** The index of the last heading at or above a slot, or a row. */
export function headingIndex(headings: Heading[], by: keyof Heading, position: number): number {
  let [low, high] = [0, headings.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((headings[middle]?.[by] ?? 0) <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function dayAt({ days }: Outline, slot: number): Day | undefined {
  return days[headingIndex(days, "slot", slot)];
}

export function slotOfRow({ headings }: Outline, row: number): number {
  return row + headingIndex(headings, "firstRow", row) + 1;
}

/** The row in a slot; for a heading, the first beneath it. */
export function rowNear({ headings }: Outline, slot: number): number {
  const index = headingIndex(headings, "slot", slot);
  return Math.max(headings[index]?.firstRow ?? 0, slot - index - 1);
}

/** The scrolling element's height, and how far the list moves for each pixel scrolled. */
export function scrollRange(listHeight: number, viewHeight: number): [number, number] {
  if (listHeight <= MAX_HEIGHT) return [listHeight, 1];
  return [MAX_HEIGHT, (listHeight - viewHeight) / (MAX_HEIGHT - viewHeight)];
}
