// Decides when to read a page: once it has settled, again when its text changes, and on leaving.

import { samePath } from "../../shared/addresses.ts";
import { WATCHED, whenParsed } from "../clock.ts";
import { captureIsOn, isRetired } from "../link.ts";
import type { Visit } from "../visits.ts";
import { Dating } from "./dating.ts";
import { extract, type PageText } from "./extract.ts";
import { isErrorPage, isFrame } from "./frames.ts";
import { deliverAtOnce } from "./outbox.ts";
import { extractOptions, fieldsOf, type ReadOptions } from "./reading.ts";
import { type Cause, type Change, Rewrites } from "./rewrites.ts";
import { Sender } from "./sender.ts";
import { atOnce, inIdleTime, timed, type Work } from "./slices.ts";
import { ViewWatch } from "./views.ts";

/** A changing page is read once it has been still this long, or after the unrest below. */
const QUIET_MS = 500;
/** While the user acts, text may be in view only briefly. `rest` is in multiples of a reading's cost. */
const PACE = { acting: { unrestMs: 300, rest: 10 }, idle: { unrestMs: 1500, rest: 30 } };
/** A change this soon after a scroll or a click may be its effect. */
const EFFECT_MS = 2000;
/** While readings bring nothing but ticks, the rest between them doubles up to this. */
const MAX_REST_MS = 8000;
/** How long an app gets to replace the previous route's content, or to fill an empty page. */
const GRACE_MS = 3000;
const ACTIONS = {
  scroll: ["scroll", "wheel", "touchmove"],
  click: ["pointerdown", "click", "keydown", "change", "popstate"],
} as const;

export interface FollowOptions extends ReadOptions {
  /** Asked before each reading. */
  isWanted?(): boolean;
  /** Fires `change` when there is more to read, though the document is the same. */
  changes?: EventTarget;
}

/** The sender that last had text to send from this document, under whatever address. */
let lastSender: Sender | undefined;

/** Until its styles come, a page shows the menus and dialogs that they hide. */
function awaitsStyles(): boolean {
  const links = document.querySelectorAll<HTMLLinkElement>("link[rel=stylesheet][href]");
  return document.readyState !== "complete" && [...links].some(({ sheet }) => !sheet);
}

function stillShows(old: string[], paragraphs: string[]): boolean {
  const shown = new Set(paragraphs);
  const kept = old.filter((text) => shown.has(text));
  return old.length > 0 && kept.join("").length >= old.join("").length * 0.9;
}

function isSame(one: string[], other: string[], key = (text: string) => text): boolean {
  return one.length === other.length && one.every((text, at) => key(text) === key(other[at] ?? ""));
}

function withoutFigures(text: string): string {
  return text.replace(/[-+−]?\p{N}[\p{N}.,:]*/gu, "0");
}

class Follower {
  private readonly observer = new MutationObserver(() => this.onChange());
  private readonly sender: Sender;
  private readonly dating: Dating;
  private readonly views: ViewWatch;
  /** The fragment at the first reading. Later ones have only scrolled. */
  private fragment: { hash: string; mayBeView: boolean } | undefined;
  private readonly rewrites = new Rewrites();
  private readonly secondaryRewrites = new Rewrites();
  private readonly stopped: AbortSignal;
  /** The text of the address before, and what the first reading still showed of it. */
  private readonly previous: string[];
  private leftovers = new Set<string>();
  /** All that the address before showed. Beside this one's text, it is left over or the site's. */
  private readonly stale: Set<string>;
  private shown: string[] | undefined;
  private shownSecondary: string[] = [];
  private wasReadBySite = false;
  private shownTitle = "";
  private readonly watched = new WeakSet<Node>();
  private graceEnds = Number.POSITIVE_INFINITY;
  private reading: AbortController | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private changedSince: number | undefined;
  private readonly actedAt = { scroll: -EFFECT_MS, click: -EFFECT_MS };
  private last = { startedAt: 0, endedAt: 0, costMs: 0 };
  private rest = 0;

  constructor(
    private readonly visit: Visit,
    private readonly options: FollowOptions,
  ) {
    const last = visit.inApp ? lastSender?.posted : undefined;
    this.previous = last?.general ?? [];
    this.stale = new Set(last?.paragraphs);
    this.sender = new Sender(visit.left);
    this.dating = new Dating(visit);
    this.views = new ViewWatch(visit, () => this.onFragment());
    this.stopped = AbortSignal.any([visit.left, this.sender.refused.signal]);
    this.stopped.addEventListener("abort", () => this.stop());
    addEventListener("pagehide", () => this.onClosing(), { signal: visit.left });
    void captureIsOn().then((on) => on || this.sender.refused.abort());
    whenParsed(() => this.start(), this.stopped);
  }

  private start(): void {
    // A server's error is not the page, and must not join the text of an earlier visit.
    if (!this.visit.inApp && isErrorPage(window)) return;
    const signal = this.stopped;
    this.graceEnds = performance.now() + GRACE_MS;
    this.watch(document);
    document.addEventListener("visibilitychange", () => this.onVisibility(), { signal });
    globalThis.navigation?.addEventListener("navigate", (to) => this.onNavigate(to), { signal });
    this.options.changes?.addEventListener("change", () => this.onChange(), { signal });
    if (!document.hidden) this.changedSince = performance.now();
    addEventListener("load", () => this.shown || this.readIn(0), { signal });
    // Without the last route's text, there is no telling whether it has gone.
    if (this.visit.inApp) this.readIn(this.previous.length > 0 ? QUIET_MS : GRACE_MS);
    else this.readIn(document.readyState === "complete" ? 0 : QUIET_MS);
  }

  private watch(root: Document | ShadowRoot): void {
    if (this.watched.has(root) || this.stopped.aborted) return;
    this.watched.add(root);
    this.observer.observe(root, WATCHED);
    const options = { signal: this.stopped, capture: true, passive: true };
    // A frame that loads changes nothing in the document around it.
    const onLoad = ({ target }: Event): void => {
      const frame = target as HTMLIFrameElement;
      if (isFrame(frame) && frame.contentDocument) this.onChange();
    };
    root.addEventListener("load", onLoad, options);
    const view = "defaultView" in root ? root.defaultView : null;
    for (const kind of ["scroll", "click"] as const) {
      const onAction = (): void => {
        this.actedAt[kind] = performance.now();
        if (this.changedSince !== undefined) this.onChange();
      };
      for (const type of ACTIONS[kind]) view?.addEventListener(type, onAction, options);
    }
  }

  private stop(): void {
    this.observer.disconnect();
    this.reading?.abort();
    clearTimeout(this.timer);
    this.sender.finish();
  }

  private onChange(): void {
    if (document.hidden) return;
    const now = performance.now();
    this.changedSince ??= now;
    const acting = now - Math.max(this.actedAt.scroll, this.actedAt.click) < EFFECT_MS;
    const pace = acting ? PACE.acting : PACE.idle;
    const settled = Math.min(now + QUIET_MS, this.changedSince + pace.unrestMs);
    const rest = Math.max(this.last.costMs * pace.rest, acting ? 0 : this.rest);
    this.readIn(Math.max(settled, this.last.endedAt + Math.min(rest, 2 * MAX_REST_MS)) - now);
  }

  /** A style can show another view with no change to the document. */
  private onFragment(): void {
    const isScrolling = this.causeSince(performance.now()) === "scroll";
    if (isScrolling || !this.shown) return;
    if (this.stopped.aborted) this.lookForView();
    else this.onChange();
  }

  /** Nothing more of this view is wanted, but another may be. */
  private lookForView(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(async () => {
      const page = await inIdleTime(extract(document), this.visit.left);
      if (page) this.leftView(page);
    }, PACE.idle.unrestMs);
  }

  private leftView(page: PageText): boolean {
    const { shown: main, shownTitle: title, fragment } = this;
    if (this.wasReadBySite) return false;
    return !!main && !!fragment && this.views.leftFor(page, { title, main }, fragment.hash);
  }

  private onVisibility(): void {
    if (document.hidden) {
      this.readUnread(false);
      this.sender.hurry();
    } else {
      this.rest = 0;
      this.onChange();
    }
  }

  /** An app may draw its next page before it changes the address. */
  private onNavigate({ destination }: NavigateEvent): void {
    const hasRested = performance.now() - this.last.endedAt > this.last.costMs * PACE.acting.rest;
    // Some apps rewrite their query at every move, but only another path is the last chance.
    const isDue = hasRested || !samePath(destination.url, location.href);
    if (destination.sameDocument && isDue && this.shown) this.readUnread(true);
  }

  private onClosing(): void {
    this.readUnread(false);
    this.sender.finish();
    deliverAtOnce();
  }

  private readIn(delayMs: number): void {
    clearTimeout(this.timer);
    if (!this.stopped.aborted) this.timer = setTimeout(() => void this.readWhenIdle(), delayMs);
  }

  private mayRead(): boolean {
    return !isRetired() && !this.stopped.aborted && this.options.isWanted?.() !== false;
  }

  private async readWhenIdle(): Promise<void> {
    if (document.hidden || !this.mayRead()) return;
    if (this.reading) return this.readIn(PACE.acting.unrestMs);
    const reading = new AbortController();
    this.reading = reading;
    // The first also compiles this script and lays the page out, so it says little of the next.
    const isFirst = !this.shown;
    try {
      const costMs = await inIdleTime(timed(this.read(false)), reading.signal);
      if (costMs === undefined) return;
      Object.assign(this.last, { endedAt: performance.now(), costMs: isFirst ? 0 : costMs });
    } finally {
      this.reading = undefined;
    }
  }

  /** Reads, without waiting, what has been in view since the last reading. */
  private readUnread(onlyIfAdded: boolean): void {
    const isReading = this.reading && !this.reading.signal.aborted;
    if ((this.changedSince === undefined && !isReading) || !this.mayRead()) return;
    this.reading?.abort();
    const costMs = atOnce(timed(this.read(onlyIfAdded)));
    Object.assign(this.last, { endedAt: performance.now(), costMs: costMs ?? this.last.costMs });
    // The address may only be tidied, and then the visit goes on.
    if (onlyIfAdded) this.onChange();
  }

  private causeSince(time: number): Cause {
    const acted = (kind: "scroll" | "click"): boolean => this.actedAt[kind] > time - EFFECT_MS;
    return acted("click") ? "click" : acted("scroll") ? "scroll" : "nothing";
  }

  private isReady({ main: paragraphs, bySite }: PageText): boolean {
    // A rule has checked whose text it is, and two videos may have one description.
    if (bySite === "read" && !awaitsStyles()) return true;
    const isStale = bySite !== "read" && stillShows(this.previous, paragraphs);
    const isBlank = paragraphs.length === 0 || bySite === "unmatched";
    const graceLeft = this.graceEnds - performance.now();
    if ((isBlank || isStale || awaitsStyles()) && graceLeft > 0) {
      if (this.changedSince === undefined) this.readIn(graceLeft);
      return false;
    }
    if (isStale) this.leftovers = new Set(this.previous);
    return !isStale || paragraphs.some((text) => !this.leftovers.has(text));
  }

  private *read(onlyIfAdded: boolean): Work<void> {
    const { clock, openedAt } = this.visit;
    const [startedAt, startTime] = [performance.now(), Date.now()];
    this.changedSince = undefined;
    const page = yield* extract(document, extractOptions(this.options, this.stale));
    for (const root of page.roots) {
      this.watch(root);
      clock.watch(root);
    }
    const { main, secondary } = page;
    // The attribute that says whose text it is may be the last thing to change, and is not watched.
    if (page.bySite === "stale") return this.readIn(PACE.idle.unrestMs);
    // The posts have gone, since the app is drawing another page or loading a far part of this one.
    if (this.wasReadBySite && page.bySite !== "read") return;
    if (!this.shown && !this.isReady(page)) return;
    this.wasReadBySite = page.bySite === "read";
    if (this.causeSince(this.last.startedAt) !== "scroll" && this.leftView(page)) return;
    const before = this.shown ?? [];
    if (onlyIfAdded && !this.wasReadBySite && !stillShows(before, main)) return;
    const paragraphs = [...main, ...secondary];
    const arrivals = yield* this.dating.date(page.blocks, startTime);
    const fields = fieldsOf(page, openedAt, this.options);
    this.fragment ??= { hash: location.hash, mayBeView: this.visit.isView || !!fields.mayBeView };
    fields.url = fields.url.replace(/#.*/, "") + this.fragment.hash;
    fields.mayBeView = this.fragment.mayBeView && this.fragment.hash !== "";
    fields.arrivals = arrivals.slice(0, paragraphs.length);
    yield;
    const cause = this.causeSince(this.last.startedAt);
    const ofMain = yield* this.rewrites.between(before, main, cause);
    const beside = yield* this.secondaryRewrites.between(this.shownSecondary, secondary, cause);
    this.last.startedAt = startedAt;

    // A clock or a counter beside an unchanged text is not worth storing the page again.
    const isUnchanged = this.shown && fields.title === this.shownTitle && isSame(before, main);
    const onlyTicked = beside.away.length === 0 && beside.rewritten.length > 0;
    if (isUnchanged && onlyTicked && isSame(this.shownSecondary, secondary, withoutFigures)) {
      this.dating.forget(secondary, [...main, ...this.shownSecondary]);
      return this.restLonger();
    }

    // A page still without its content has only its menus to offer as the main text.
    const isLoading = ofMain.grew && performance.now() < this.graceEnds + GRACE_MS;
    const menus = new Set(isLoading ? page.labels : []);
    const wasMistaken = (text: string): boolean => this.leftovers.has(text) || menus.has(text);
    const change: Change = {
      rewritten: [...ofMain.rewritten, ...ofMain.away.filter(wasMistaken), ...beside.rewritten],
      away: [...ofMain.away.filter((text) => !wasMistaken(text)), ...beside.away],
      grew: ofMain.grew || beside.grew,
    };
    this.dating.forget(change.rewritten, paragraphs);
    if (change.grew || change.away.length > 0) this.rest = 0;
    else this.restLonger();
    [this.shown, this.shownSecondary, this.shownTitle] = [main, secondary, fields.title];
    lastSender = this.sender;
    this.sender.add({ fields, paragraphs, main, general: page.general }, change);
  }

  private restLonger(): void {
    this.rest = Math.min(Math.max(this.rest * 2, QUIET_MS), MAX_REST_MS);
  }
}

/** Keeps the stored copy up to date until the user leaves. */
export function followPage(visit: Visit, options: FollowOptions = {}): void {
  new Follower(visit, options);
}
