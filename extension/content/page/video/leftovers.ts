// Tells what YouTube still shows of an earlier video. It changes its address first, then reuses its
// elements, and a transcript's lines do not say which video they are of.

import { lineOf } from "../site-text.ts";

type Shown = WeakMap<Element, { text: string; video: string | undefined }>;

/** Outlives this copy of the script, which "Save now" replaces. */
const world = globalThis as { retraceLeftovers?: Shown };
world.retraceLeftovers ??= new WeakMap();
const shownFor = world.retraceLeftovers;

/** Notes that `elements` are of `video`, unless they have not changed since an even earlier one. */
export function noteLeftovers(elements: Iterable<Element>, video: string | undefined): void {
  for (const element of elements) {
    const text = lineOf(element);
    if (shownFor.get(element)?.text !== text) shownFor.set(element, { text, video });
  }
}

export function isLeftover(element: Element, video: string): boolean {
  const before = shownFor.get(element);
  return before !== undefined && before.video !== video && before.text === lineOf(element);
}
