// Tells a fragment that changes what the page shows from one that only scrolls it.

import type { Visit } from "../visits.ts";
import type { PageText } from "./extract.ts";

/** A change later than this after the fragment's is not its doing. */
const EFFECT_MS = 10_000;

/** What the last reading found. */
export interface Shown {
  title: string;
  main: string[];
}

function target(): Element | null {
  const name = location.hash.slice(1);
  const named = name && (document.getElementById(name) ?? document.getElementsByName(name)[0]);
  return document.querySelector(":target") ?? (named || null);
}

/** One of several, of which the page shows one at a time. */
function isPanel(element: Element): boolean {
  return [...(element.parentElement?.children ?? [])].some(
    (other) =>
      other !== element &&
      other.id !== "" &&
      other.localName === element.localName &&
      !other.checkVisibility(),
  );
}

/** Whether the address has a fragment that names no place to scroll to. */
export function mayBeView(): boolean {
  const element = target();
  return /^#[^/!]/.test(location.hash) && (!element || isPanel(element));
}

function sizeOf(paragraphs: string[]): number {
  return paragraphs.reduce((sum, text) => sum + text.length, 0);
}

function isOtherView(before: Shown, { main, blocks }: PageText): boolean {
  const shown = new Set(main);
  const [old, kept] = [sizeOf(before.main), sizeOf(before.main.filter((text) => shown.has(text)))];
  if (document.title !== before.title && kept < old) return true;
  // A long page may draw only the part that is in view, but another view starts from its top.
  const [place, first] = [mayBeView() ? null : target(), blocks[0]?.region.element];
  if (place && first && !place.contains(first) && !first.contains(place)) return false;
  return kept * 3 < (place ? old : Math.max(old, sizeOf(main))) * 2;
}

export class ViewWatch {
  private hash = location.hash;
  private movedAt = 0;

  constructor(
    private readonly visit: Visit,
    onMove: () => void,
  ) {
    const onEntryChange = (): void => {
      if (location.hash === this.hash) return;
      [this.hash, this.movedAt] = [location.hash, Date.now()];
      onMove();
    };
    const options = { signal: visit.left };
    globalThis.navigation?.addEventListener("currententrychange", onEntryChange, options);
  }

  /** Ends the visit, and says so, if `page` is another view than the one that was read at `hash`. */
  leftFor(page: PageText, before: Shown, hash: string): boolean {
    const hasMoved = this.hash !== hash && Date.now() - this.movedAt < EFFECT_MS;
    if (this.visit.left.aborted || !hasMoved || !isOtherView(before, page)) return false;
    this.visit.changeView(this.movedAt);
    return true;
  }
}
