// Moves a list's selected row by the keyboard.

import { hasPrimary, isComposing } from "../kit/index.ts";

/** A list whose selected row is moved from the search box, while the focus stays there. */
export interface Cursor {
  count: number;
  index: number;
  select: (index: number) => void;
  /** Opens the selected row. */
  open: (inReader: boolean) => void;
}

export const LIST_ID = "results";

export function rowId(index: number): string {
  return `result-${index}`;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

/** The row that a key would move to. */
export function rowForKey({ index, count }: Cursor, event: KeyboardEvent): number | undefined {
  // In a text box, Home and End move the caret.
  const ends: Record<string, number> =
    event.target instanceof HTMLInputElement ? {} : { Home: -count, End: count };
  const step = STEPS[event.key] ?? ends[event.key];
  if (step === undefined || count === 0) return undefined;
  return Math.max(0, Math.min(index + step, count - 1));
}

export function steer(cursor: Cursor, event: KeyboardEvent): void {
  if (isComposing(event) || event.defaultPrevented || event.altKey) return;
  const row = rowForKey(cursor, event);
  if (row !== undefined) cursor.select(row);
  else if (event.key === "Enter" && !event.shiftKey) cursor.open(hasPrimary(event));
  else return;
  event.preventDefault();
}
