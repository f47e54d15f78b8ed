// How long a block of context may be. The choice is remembered on this device.

import { t } from "../../shared/i18n.ts";
import { Observable, useObservable } from "../kit/index.ts";

const KEY = "contextSize";

/** In characters. */
export const SIZES = { short: 4000, medium: 12_000, long: 50_000 };
export type Size = keyof typeof SIZES;
export const SIZE_NAMES = Object.keys(SIZES) as Size[];

export function sizeLimit(size: Size): string {
  return t("contextUpTo", SIZES[size].toLocaleString());
}

const chosen = new Observable<Size>("medium");

function adopt(stored: unknown): void {
  chosen.set(SIZE_NAMES.find((name) => name === stored) ?? "medium");
}

// Not in `localStorage`, which the overlay's frame does not share with the other pages.
void chrome.storage.local.get(KEY).then((stored) => adopt(stored[KEY]));
chrome.storage.local.onChanged.addListener((it) => KEY in it && adopt(it[KEY]?.newValue));

function choose(size: Size): void {
  chosen.set(size);
  void chrome.storage.local.set({ [KEY]: size });
}

export function useSize(): [Size, (size: Size) => void] {
  return [useObservable(chosen), choose];
}
