// The content script for the chat sites.

import type { Reading, Shown } from "../../shared/capture.ts";
import { isRetired, retired, takeOver } from "../link.ts";
import { followPage } from "../page/follow.ts";
import { type ReadOptions, readPageNow } from "../page/reading.ts";
import { arrivalTime, type Visit, watchVisits } from "../visits.ts";
import { lacksPart, StreamWatch } from "./changes.ts";
import { chatTitle, currentSite, findMounted } from "./dom.ts";
import { Fallback } from "./fallback.ts";
import { Ownership } from "./ownership.ts";
import { captureOf, Recorder, SO_FAR_EVERY_MS } from "./recorder.ts";
import { Responses } from "./responses.ts";
import { isTemporary, routeOf } from "./routes.ts";
import type { Site } from "./site.ts";
import { withStrays } from "./strays.ts";
import { type ChatWindow, readWindow } from "./window.ts";

/** The page is read at most this often, and while a reply streams less often still. */
const READ_EVERY_MS = 120;
const STREAMING_READ_EVERY_MS = 400;
/** How long a chat may take to show its messages before its layout counts as unknown. */
const LOAD_MS = 4000;

class ChatWatcher {
  private readonly ownership: Ownership;
  private readonly fallback: Fallback;
  private readonly responses: Responses;
  private readonly streams = new StreamWatch();
  private recorder: Recorder | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private recheck: ReturnType<typeof setTimeout> | undefined;
  private streaming = false;
  private hadDraft = false;
  private hasLoaded = false;
  /** Where the link that was last clicked leads. */
  private clicked: string | undefined;

  constructor(private readonly site: Site) {
    this.ownership = new Ownership(site);
    this.fallback = new Fallback(site);
    this.responses = new Responses(site);
    const options = { signal: retired };
    const observer = new MutationObserver(() => this.readSoon());
    // The end of a stream is only an attribute changing.
    observer.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
    retired.addEventListener("abort", () => observer.disconnect());
    addEventListener("scroll", () => this.readSoon(), { ...options, capture: true, passive: true });
    addEventListener("pagehide", () => this.onClosing(), options);
    const onClick = ({ target }: Event): void => {
      this.clicked = target instanceof Element ? target.closest("a")?.pathname : undefined;
    };
    addEventListener("click", onClick, { ...options, capture: true, passive: true });
    globalThis.navigation?.addEventListener("navigate", (to) => this.onLeaving(to), options);
  }

  onVisit(visit: Visit): void {
    const { kind, chat } = routeOf(this.site);
    const stage = !chat ? "unnamed" : this.hadDraft ? "new" : "old";
    this.recorder = kind === "shared" ? undefined : new Recorder(visit, stage);
    this.hasLoaded = false;
    this.responses.offer();
    this.readSoon();
    if (kind === "shared") followPage(visit);
    if (!chat) return;
    const timer = setTimeout(() => {
      this.hasLoaded = true;
      this.readSoon();
      followPage(visit, { ...this.asPage(), isWanted: () => this.showsNoMessage() });
    }, LOAD_MS);
    visit.left.addEventListener("abort", () => clearTimeout(timer));
  }

  async readNow(): Promise<Reading> {
    if (isTemporary(this.site)) return { kind: "temporaryChat" };
    return { ...(await this.readMarkup()), responses: this.responses.all() };
  }

  private async readMarkup(): Promise<Shown> {
    if (this.showsNoMessage()) return { kind: "page", fields: await readPageNow(this.asPage()) };
    const { kind, chat } = routeOf(this.site);
    const window = chat ? this.ownWindow(false) : undefined;
    if (kind !== "chat" && !(chat && findMounted(this.site)))
      return { kind: "page", fields: await readPageNow() };
    const empty = {
      turns: [],
      reachesEnd: false,
      fromEnd: 0,
      streaming: false,
      unrecognised: false,
    };
    return {
      kind: "chat",
      fields: captureOf(window ?? empty, chatTitle(this.site), arrivalTime()),
    };
  }

  private asPage(): ReadOptions {
    return {
      notice: "layoutNotRecognised",
      selection: this.fallback,
      title: () => chatTitle(this.site),
    };
  }

  /** Whether this is a chat of which no message can be read. */
  private showsNoMessage(): boolean {
    const route = routeOf(this.site);
    if (!route.chat || isTemporary(this.site) || this.recorder?.hasReplies) return false;
    if (findMounted(this.site)) {
      const window = this.ownWindow(true);
      if (!window || window.turns.length > 0 || window.recheckInMs !== undefined) return false;
    }
    return route.kind === "chat" || this.fallback.looksLikeChat(route);
  }

  private onClosing(): void {
    this.read({ closing: true });
    this.recorder?.close();
  }

  private onLeaving({ destination, navigationType }: NavigateEvent): void {
    const window = this.recorder && !isTemporary(this.site) && this.ownWindow(true);
    // A site may draw the next chat, and its title, before it changes the address.
    if (window && this.recorder?.continuesIn(window)) this.recorder.record(window);
    const { pathname } = new URL(destination.url);
    // A new chat is named by the site. One that the user walks away from may have been temporary.
    const chose = navigationType === "traverse" || pathname === this.clicked;
    const leaves = chose && pathname !== location.pathname;
    const isUnnamed = !routeOf(this.site).chat;
    this.hadDraft = isUnnamed && !leaves && !isTemporary(this.site) && !!findMounted(this.site);
    if (isTemporary(this.site) || (isUnnamed && leaves)) this.fallback.disownShown();
    this.ownership.noteLeaving(leaves);
    this.clicked = undefined;
  }

  private readSoon(): void {
    this.timer ??= setTimeout(
      () => {
        this.timer = undefined;
        this.read({ closing: false });
      },
      this.streaming ? STREAMING_READ_EVERY_MS : READ_EVERY_MS,
    );
  }

  private ownWindow(patient: boolean): ChatWindow | undefined {
    const { kind, chat } = routeOf(this.site);
    const found = findMounted(this.site);
    if (!found) return undefined;
    const foreign = chat ? this.ownership.ofOtherChats(chat, found.messages) : [];
    const messages = found.messages.filter((message) => !foreign.includes(message));
    const owned = chat
      ? this.ownership.belongTo(chat, messages, this.hasLoaded)
      : this.ownership.areNew(messages);
    if (!owned) return undefined;
    const mounted = { ...found, messages };
    const window = readWindow(this.site, withStrays(this.site, mounted, foreign), patient);
    this.streams.note(window);
    window.unrecognised ||=
      kind === "unlisted" ||
      kind === "page" ||
      (this.streams.isUnmarked && !!(found.layout.streaming ?? found.layout.pageBusy)) ||
      lacksPart(mounted, window);
    return window;
  }

  private read({ closing }: { closing: boolean }): void {
    if (isRetired()) return;
    if (isTemporary(this.site)) {
      // The marker can go before the messages do.
      if (routeOf(this.site).chat) return;
      this.ownership.noteLeaving();
      this.fallback.disownShown();
      return;
    }
    const window = this.recorder && this.ownWindow(!closing);
    if (!window) return;
    this.streaming = window.streaming;
    clearTimeout(this.recheck);
    if (window.recheckInMs) {
      const delay = Math.min(window.recheckInMs, SO_FAR_EVERY_MS);
      this.recheck = setTimeout(() => this.readSoon(), delay);
    }
    this.recorder?.record(window, chatTitle(this.site));
  }
}

const site = currentSite();
if (site) {
  takeOver(() => watcher.readNow());
  const watcher = new ChatWatcher(site);
  watchVisits((visit) => watcher.onVisit(visit));
}
