// Delivers a document's page captures in order, keeping them while the engine answers "paused".

import { type CapturePage, MAX_TEXT_CHARS } from "../../generated/protocol.ts";
import { isRetired, retired, submit } from "../link.ts";
import { Retry } from "../retry.ts";

const MAX_WAITING = 64;
const MAX_WAITING_CHARS = 4 * MAX_TEXT_CHARS;
const MAX_FAILURES = 5;

export interface Parcel {
  fields: CapturePage;
  /** Aborted when the engine wants no more of this visit. */
  refused: AbortController;
  onDone(): void;
}

const waiting: Parcel[] = [];
const retry = new Retry(() => void deliver(), retired);
let delivering = false;
let failures = 0;

function remove(parcel: Parcel | undefined): void {
  if (!parcel || !waiting.includes(parcel)) return;
  waiting.splice(waiting.indexOf(parcel), 1);
  parcel.onDone();
}

function isOverfull(): boolean {
  const chars = waiting.reduce((sum, { fields }) => sum + fields.text.length, 0);
  return waiting.length > MAX_WAITING || chars > MAX_WAITING_CHARS;
}

export async function deliver(): Promise<void> {
  if (delivering) return;
  delivering = true;
  for (let parcel = waiting[0]; parcel && !isRetired(); parcel = waiting[0]) {
    if (!parcel.refused.signal.aborted) {
      const state = await submit("capturePage", parcel.fields);
      if (state ? state.skipped?.reason === "paused" : ++failures < MAX_FAILURES) {
        retry.later();
        break;
      }
      if (state?.skipped) parcel.refused.abort();
      failures = 0;
      retry.reset();
    }
    remove(parcel);
  }
  delivering = false;
}

export function post(parcel: Parcel): void {
  waiting.push(parcel);
  // In a long pause, the first are from before it and the last may be from after it.
  while (isOverfull()) remove(waiting[waiting.length >> 1]);
  void deliver();
}

/** For a page that is closing, and will hear no answer. */
export function deliverAtOnce(): void {
  for (const { fields, refused } of waiting.splice(0)) {
    if (!refused.signal.aborted) void submit("capturePage", fields);
  }
}
