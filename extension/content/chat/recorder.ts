// Sends one chat's turns whenever they change, for as long as the user stays on it.

import type { CaptureChat, Turn } from "../../generated/protocol.ts";
import { captureIsOn, submit } from "../link.ts";
import type { Visit } from "../visits.ts";
import type { ChatWindow } from "./window.ts";

function isSameTurn(one: Turn, other: Turn | undefined): boolean {
  return one.id && other?.id ? one.id === other.id : one.text === other?.text;
}

export function captureOf(window: ChatWindow, title: string, openedAt: number): CaptureChat {
  const { turns, reachesEnd } = window;
  return { url: location.href, title, turns, reachesEnd, live: false, openedAt };
}

export class Recorder {
  /** A reply has been read here, so the layout is known. */
  hasReplies = false;
  private previous: ChatWindow | undefined;
  private lastSent = "";
  private queue: Promise<void> = Promise.resolve();
  private wrote: boolean;
  private typed = false;

  /** `isNew` says that the user has just started this chat. */
  constructor(
    private readonly visit: Visit,
    isNew: boolean,
  ) {
    this.wrote = isNew;
    const options = { capture: true, passive: true, signal: visit.left };
    const onInput = (): void => {
      this.typed = true;
    };
    // A click may switch to another branch, where the previous turns do not exist.
    const onClick = (): void => {
      if (this.previous) this.previous.fromEnd = Number.NaN;
    };
    addEventListener("input", onInput, options);
    addEventListener("click", onClick, options);
  }

  /** With `atOnce` the page is closing, and there is no time to ask or to queue. */
  record(window: ChatWindow, title: string, atOnce: boolean): void {
    this.wrote ||= window.streaming || (this.typed && this.growsAtEnd(window));
    const signature = JSON.stringify([title, window.turns, window.reachesEnd]);
    if (window.turns.length === 0 || signature === this.lastSent) return;
    const capture = { ...captureOf(window, title, this.visit.openedAt), live: this.wrote };
    this.addLandmark(capture, window);
    this.hasReplies ||= window.turns.some(({ role }) => role === "assistant");
    this.lastSent = signature;
    this.previous = window;
    this.wrote = window.streaming;

    if (atOnce) void submit("captureChat", capture);
    else this.queue = this.queue.then(() => this.deliver(capture));
  }

  private async deliver(capture: CaptureChat): Promise<void> {
    // An undelivered window is sent again at the next change in the page.
    if ((await captureIsOn()) && !(await submit("captureChat", capture))) this.lastSent = "";
  }

  private growsAtEnd({ turns }: ChatWindow): boolean {
    const last = this.previous?.reachesEnd ? this.previous.turns.at(-1) : undefined;
    return !!last && turns.slice(0, -1).some((turn) => isSameTurn(last, turn));
  }

  /** After a jump, adds the nearest turn of the previous window, to show which way it went. */
  private addLandmark(capture: CaptureChat, { turns, fromEnd }: ChatWindow): void {
    const { previous } = this;
    const overlaps = previous?.turns.some((old) => turns.some((turn) => isSameTurn(old, turn)));
    if (!previous || overlaps) return;
    const landmarks = previous.turns.map((turn) => ({ ...turn, gapBefore: true }));
    if (fromEnd > previous.fromEnd) {
      capture.turns = [...turns, ...landmarks.slice(0, 1)];
      capture.reachesEnd = false;
    } else if (fromEnd < previous.fromEnd && turns[0]?.gapBefore) {
      capture.turns = [...landmarks.slice(-1), ...turns];
    }
  }
}
