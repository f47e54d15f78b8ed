// Chooses which readings of a visit to send: the latest now and then, and any that holds text
// which has left the page unsent. The engine merges them.

import type { CapturePage } from "../../generated/protocol.ts";
import { deliver, post } from "./outbox.ts";
import { RedirectWatch } from "./redirect.ts";
import type { Change } from "./rewrites.ts";

/** The gap between captures doubles up to the second, so a ticking page stays cheap. */
const FIRST_GAP_MS = 500;
const MAX_GAP_MS = 16_000;

export interface Snapshot {
  fields: CapturePage;
  /** Those of the main text, and then those of the secondary text. */
  paragraphs: string[];
  main: string[];
  /** See `PageText`. */
  general: string[];
}

export class Sender {
  /** Aborted when no more of this visit is wanted. */
  readonly refused = new AbortController();
  /** The reading last posted. */
  posted: Snapshot | undefined;
  private readonly redirect: RedirectWatch;
  /** Readings to send, oldest first. All but the last hold text that the next one lacks. */
  private unsent: Snapshot[] = [];
  /** The paragraphs of the readings that are posted, or sure to be. */
  private readonly covered = new Set<string>();
  private rewritten: string[] = [];
  private underway = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private notBefore = 0;
  private gap = FIRST_GAP_MS;

  constructor(left: AbortSignal) {
    this.redirect = new RedirectWatch(left);
  }

  add(snapshot: Snapshot, change: Change): void {
    const last = this.unsent.pop();
    if (last && this.isNeeded(last, snapshot, change)) this.unsent.push(this.sealed(last));
    const shown = new Set(snapshot.paragraphs);
    for (const text of change.rewritten) {
      if (this.covered.has(text)) this.rewritten.push(text);
      if (!shown.has(text)) this.covered.delete(text);
    }
    const { text, title } = this.posted?.fields ?? {};
    const isKnown =
      text === snapshot.fields.text &&
      title === snapshot.fields.title &&
      this.posted?.main.length === snapshot.main.length;
    if (!isKnown || this.unsent.length > 0) this.unsent.push(snapshot);
    else this.rewritten = [];
    if (isKnown) for (const paragraph of shown) this.covered.add(paragraph);
    this.sendWhenDue();
  }

  /** The tab has gone out of view, and may be frozen or discarded without warning. */
  hurry(): void {
    this.notBefore = 0;
    this.sendWhenDue();
  }

  /** The user has left, so nothing is held back any longer. */
  finish(): void {
    const isRedirect = !this.posted && this.redirect.isRedirecting;
    if (isRedirect) this.unsent = [];
    this.send(this.unsent.length);
  }

  private isNeeded(last: Snapshot, next: Snapshot, { away }: Change): boolean {
    const isUnsent = (text: string): boolean => !this.covered.has(text);
    if (away.length === 0 || !last.paragraphs.some(isUnsent)) return false;
    // The engine orders readings by what they share, so the overlap must not run out.
    const distinct = [...new Set(next.paragraphs)];
    const losesOverlap = distinct.filter(isUnsent).length > distinct.length / 2;
    return losesOverlap || away.some(isUnsent);
  }

  private sealed(snapshot: Snapshot): Snapshot {
    for (const text of snapshot.paragraphs) this.covered.add(text);
    snapshot.fields.rewritten ??= this.rewritten.splice(0);
    return snapshot;
  }

  private sendWhenDue(): void {
    clearTimeout(this.timer);
    const latest = this.unsent.at(-1);
    if (!latest) return;
    if (this.posted) this.send(this.unsent.length - 1);
    const now = performance.now();
    const wait = this.posted
      ? this.notBefore - now
      : this.redirect.waitMs(latest.main.join("\n\n"));
    if (wait > 0) {
      this.timer = setTimeout(() => this.sendWhenDue(), wait);
      return;
    }
    if (this.underway > 0) void deliver();
    else this.send(this.unsent.length);
    this.notBefore = now + this.gap;
    if (this.unsent.length === 0) this.gap = Math.min(this.gap * 2, MAX_GAP_MS);
  }

  private send(count: number): void {
    for (const snapshot of this.unsent.splice(0, count)) {
      // The page may tidy its address later, and is still the same item.
      snapshot.fields.url = this.posted?.fields.url ?? snapshot.fields.url;
      this.posted = this.sealed(snapshot);
      this.underway++;
      const onDone = (): void => {
        if (--this.underway === 0) this.sendWhenDue();
      };
      post({ fields: snapshot.fields, refused: this.refused, onDone });
    }
  }
}
