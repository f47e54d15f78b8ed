// Decides when to read a page: once it has settled, and again when its text changes.

import type { CapturePage, Notice } from "../../generated/protocol.ts";
import { captureIsOn, isRetired, submit } from "../link.ts";
import { arrivalTime, type Visit } from "../visits.ts";
import { extract, type PageText } from "./extract.ts";
import { inIdleTime, inSlices } from "./slices.ts";
import { typedText } from "./typed.ts";

/** A changing page is read once it has been still this long, or after `MAX_UNREST_MS`. */
const QUIET_MS = 500;
const MAX_UNREST_MS = 2500;
/** How long an app gets to replace the previous route's content, or to fill an empty page. */
const GRACE_MS = 3000;
/** The pause between readings doubles up to this, so a ticking page stays cheap. */
const MAX_PAUSE_MS = 16_000;
const PARAGRAPH_CHARS = 80;
const WATCHED: MutationObserverInit = {
  childList: true,
  characterData: true,
  subtree: true,
  attributeFilter: ["hidden", "class", "style"],
};

export interface FollowOptions {
  notice?: Notice;
  /** Asked before each reading. */
  isWanted?(): boolean;
}

/** The text last submitted from this document, under whatever address. */
let lastText = "";

function fieldsOf({ text, cut }: PageText, openedAt: number, notice?: Notice): CapturePage {
  const title = document.title.toWellFormed();
  return { url: location.href, title, text, openedAt, notice: notice ?? (cut ? "cut" : undefined) };
}

export async function readPageNow(notice?: Notice): Promise<CapturePage> {
  return fieldsOf(await inSlices(extract(document, typedText())), arrivalTime(), notice);
}

function isErrorPage(): boolean {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return (load?.responseStatus ?? 0) >= 400;
}

function stillShows(old: string, text: string): boolean {
  const blocks = new Set(text.split("\n\n"));
  const kept = old.split("\n\n").filter((block) => blocks.has(block));
  return old !== "" && kept.join("\n\n").length >= old.length * 0.9;
}

/** Long threads and feeds unmount what has scrolled away; that was read all the same. */
function withScrolledAway(old: string, text: string): string {
  const opening = (block: string): string => block.slice(0, PARAGRAPH_CHARS);
  const shown = new Set(text.split("\n\n").map(opening));
  const gone = (block: string): boolean =>
    block.length >= PARAGRAPH_CHARS && !shown.has(opening(block));
  return [...old.split("\n\n").filter(gone), text].join("\n\n");
}

class Follower {
  private readonly observer = new MutationObserver(() => this.onChange());
  private readonly previousText: string;
  private readonly graceEnds = performance.now() + GRACE_MS;
  private sent: CapturePage | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private changedSince: number | undefined;
  private notBefore = 0;
  private pause = QUIET_MS;
  private reading = false;
  private scrolled = false;

  constructor(
    private readonly visit: Visit,
    private readonly options: FollowOptions,
  ) {
    this.previousText = visit.inApp ? lastText : "";
    const signal = visit.left;
    this.observer.observe(document, WATCHED);
    signal.addEventListener("abort", () => this.stop());
    document.addEventListener("visibilitychange", () => this.onChange(), { signal });
    const onScroll = (): void => {
      this.scrolled = true;
    };
    addEventListener("scroll", onScroll, { signal, capture: true, passive: true });
    this.readIn(visit.inApp ? GRACE_MS : 0);
  }

  private stop(): void {
    this.observer.disconnect();
    clearTimeout(this.timer);
    this.notBefore = Number.POSITIVE_INFINITY;
  }

  private onChange(): void {
    const now = performance.now();
    this.changedSince ??= now;
    const settled = Math.min(now + QUIET_MS, this.changedSince + MAX_UNREST_MS);
    this.readIn(Math.max(settled, this.notBefore) - now);
  }

  private readIn(delayMs: number): void {
    clearTimeout(this.timer);
    if (this.notBefore === Number.POSITIVE_INFINITY) return;
    this.timer = setTimeout(() => void this.readOnce(), delayMs);
  }

  private async readOnce(): Promise<void> {
    if (isRetired() || document.hidden || this.options.isWanted?.() === false) return;
    if (this.reading) return this.readIn(QUIET_MS);
    this.reading = true;
    try {
      // A page opened during a pause is not picked up when the pause ends.
      if (await captureIsOn()) await this.read();
      else this.stop();
    } finally {
      this.reading = false;
    }
  }

  private async read(): Promise<void> {
    const { left, openedAt } = this.visit;
    this.changedSince = undefined;
    const page = await inIdleTime(extract(document, typedText()), left);
    if (!page) return;
    for (const root of page.shadowRoots) this.observer.observe(root, WATCHED);

    const graceLeft = this.graceEnds - performance.now();
    if (!this.sent) {
      const unready = page.text === "" || stillShows(this.previousText, page.text);
      if (unready && graceLeft > 0) return this.changedSince ? undefined : this.readIn(graceLeft);
      if (page.text !== "" && page.text === this.previousText) return;
    }
    this.notBefore = performance.now() + this.pause;
    this.pause = Math.min(this.pause * 2, MAX_PAUSE_MS);

    const fields = fieldsOf(page, openedAt, this.options.notice);
    if (this.sent && this.scrolled) fields.text = withScrolledAway(this.sent.text, page.text);
    if (this.sent?.text === fields.text && this.sent.title === fields.title) return;
    lastText = page.text;
    const state = await submit("capturePage", fields);
    if (state) this.sent = fields;
    if (state?.skipped) this.stop();
  }
}

/** Keeps the stored copy up to date until the user leaves. */
export function followPage(visit: Visit, options: FollowOptions = {}): void {
  // A server's error must not replace the text that an earlier visit stored.
  if (visit.inApp || !isErrorPage()) new Follower(visit, options);
}
