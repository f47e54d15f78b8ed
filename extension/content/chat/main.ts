// The content script for the chat sites.

import type { Reading } from "../../shared/capture.ts";
import { isRetired, retired, takeOver } from "../link.ts";
import { followPage, readPageNow } from "../page/follow.ts";
import { arrivalTime, type Visit, watchVisits } from "../visits.ts";
import {
  chatIdInUrl,
  chatTitle,
  currentSite,
  findMounted,
  isTemporary,
  type Mounted,
} from "./dom.ts";
import { Ownership } from "./ownership.ts";
import { captureOf, Recorder, SO_FAR_EVERY_MS } from "./recorder.ts";
import type { Site } from "./site.ts";
import { type ChatWindow, readWindow } from "./window.ts";

/** The page is read at most this often, and while a reply streams less often still. */
const READ_EVERY_MS = 120;
const STREAMING_READ_EVERY_MS = 400;
/** How long a chat may take to show its messages before its layout counts as unknown. */
const LOAD_MS = 4000;
/** This much text beside the prompts means that there are replies which no selector finds. */
const UNMATCHED_CHARS = 400;

function missesReplies({ messages }: Mounted): boolean {
  if (messages.some(({ role }) => role === "assistant")) return false;
  const area = messages[0]?.element.closest<HTMLElement>("main") ?? document.body;
  // Screen-reader labels repeat each prompt.
  const promptChars = messages.reduce(
    (sum, { element }) => sum + 2 * element.textContent.length,
    0,
  );
  // biome-ignore lint/performance/useDomNodeTextContent: scripts and hidden text must not count
  return area.innerText.length - promptChars > UNMATCHED_CHARS;
}

class ChatWatcher {
  private readonly ownership: Ownership;
  private recorder: Recorder | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private recheck: ReturnType<typeof setTimeout> | undefined;
  private streaming = false;
  private hadDraft = false;

  constructor(private readonly site: Site) {
    this.ownership = new Ownership(site);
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
    globalThis.navigation?.addEventListener("navigate", () => this.onLeaving(), options);
  }

  onVisit(visit: Visit): void {
    const isChat = chatIdInUrl(this.site) !== undefined;
    const isShared = this.site.sharedPath.test(location.pathname);
    const stage = !isChat ? "unnamed" : this.hadDraft ? "new" : "old";
    this.recorder = isShared ? undefined : new Recorder(visit, stage);
    this.readSoon();
    if (isShared) followPage(visit);
    if (!isChat) return;
    const timer = setTimeout(() => {
      followPage(visit, { notice: "layoutNotRecognised", isWanted: () => this.isUnrecognised() });
    }, LOAD_MS);
    visit.left.addEventListener("abort", () => clearTimeout(timer));
  }

  async readNow(): Promise<Reading> {
    if (isTemporary(this.site)) return { kind: "temporaryChat" };
    const isChat = chatIdInUrl(this.site) !== undefined;
    if (isChat && this.isUnrecognised()) {
      return { kind: "page", fields: await readPageNow("layoutNotRecognised") };
    }
    if (!isChat) return { kind: "page", fields: await readPageNow() };
    const empty: ChatWindow = { turns: [], reachesEnd: false, fromEnd: 0, streaming: false };
    const window = this.ownWindow(false) ?? empty;
    return { kind: "chat", fields: captureOf(window, chatTitle(this.site), arrivalTime()) };
  }

  private isUnrecognised(): boolean {
    if (isTemporary(this.site) || this.recorder?.hasReplies) return false;
    const mounted = findMounted(this.site);
    if (!mounted) return true;
    const { turns, recheckInMs } = readWindow(this.site, mounted, true);
    return missesReplies(mounted) || (turns.length === 0 && recheckInMs === undefined);
  }

  private onClosing(): void {
    this.read({ closing: true });
    this.recorder?.close();
  }

  private onLeaving(): void {
    const window = this.recorder && !isTemporary(this.site) && this.ownWindow(true);
    // A site may draw the next chat, and its title, before it changes the address.
    if (window && this.recorder?.continuesIn(window)) this.recorder.record(window);
    this.hadDraft = !chatIdInUrl(this.site) && !isTemporary(this.site) && !!findMounted(this.site);
    this.ownership.noteLeaving();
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
    const chat = chatIdInUrl(this.site);
    const mounted = findMounted(this.site);
    if (!mounted) return undefined;
    const { messages } = mounted;
    const owned = chat ? this.ownership.belongTo(chat, messages) : this.ownership.areNew(messages);
    return owned ? readWindow(this.site, mounted, patient) : undefined;
  }

  private read({ closing }: { closing: boolean }): void {
    if (isRetired()) return;
    if (isTemporary(this.site)) {
      // The marker can go before the messages do.
      if (!chatIdInUrl(this.site)) this.ownership.noteLeaving();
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
