// How long a block of context may be. The choice is remembered on this device.

import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";

const KEY = "contextSize";

/** In characters. */
export const SIZES = { short: 4000, medium: 12_000, long: 50_000 };
export type Size = keyof typeof SIZES;
export const SIZE_NAMES = Object.keys(SIZES) as Size[];

export function sizeLimit(size: Size): string {
  return t("contextUpTo", SIZES[size].toLocaleString());
}

export function useSize(): [Size, (size: Size) => void] {
  const [size, setSize] = useState(
    () => SIZE_NAMES.find((name) => name === localStorage.getItem(KEY)) ?? "medium",
  );
  function choose(chosen: Size): void {
    localStorage.setItem(KEY, chosen);
    setSize(chosen);
  }
  return [size, choose];
}
