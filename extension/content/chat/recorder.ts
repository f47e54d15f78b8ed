// Sends one chat's turns whenever they change, for as long as the user stays on it.

import type { Arrival, CaptureChat, Turn } from "../../generated/protocol.ts";
import { captureIsOn, retired, submit } from "../link.ts";
import { Retry } from "../retry.ts";
import type { Visit } from "../visits.ts";
import { Dating } from "./dating.ts";
import type { ChatWindow, ShownTurn } from "./window.ts";

/** A reply is sent this often while it is written, in case the browser dies. */
export const SO_FAR_EVERY_MS = 4000;

interface DatedTurn {
  turn: Turn;
  arrival: Arrival;
}

function isSameTurn(one: Turn, other: Turn | undefined): boolean {
  return one.id && other?.id ? one.id === other.id : one.text === other?.text;
}

function overlap(one: ChatWindow, other: ChatWindow, counts = (_: Turn) => true): boolean {
  return one.turns.some(
    ({ turn }) => counts(turn) && other.turns.some((old) => isSameTurn(turn, old.turn)),
  );
}

/** What "Save now" sends. */
export function captureOf(window: ChatWindow, title: string, openedAt: number): CaptureChat {
  const soFar = window.held?.read();
  const turns = window.turns.concat(soFar ?? []).map(({ turn }) => turn);
  const { reachesEnd } = window;
  return {
    url: location.href,
    title,
    turns,
    reachesEnd,
    live: false,
    openedAt,
    unfinished: !!soFar,
    unrecognised: window.unrecognised,
  };
}

export class Recorder {
  /** A reply has been read here, so the layout is known. */
  hasReplies = false;
  private readonly url = location.href;
  private readonly dating: Dating;
  private readonly retry: Retry;
  private latest: { window: ChatWindow; title: string } | undefined;
  private previous: ChatWindow | undefined;
  private soFar: { after: string | undefined; readAt: number; reply?: DatedTurn } | undefined;
  private lastSent = "";
  private readonly waiting: CaptureChat[] = [];
  /** The last capture, if it met a pause or an error. It may hold turns from before the pause. */
  private unaccepted: CaptureChat | undefined;
  private delivering = false;
  private isOn = true;
  private wrote: boolean;
  private typed = false;

  /** A `new` chat has just been started by the user. An `unnamed` one has no address yet. */
  constructor(
    private readonly visit: Visit,
    private readonly stage: "unnamed" | "new" | "old",
  ) {
    this.wrote = stage === "new";
    this.dating = new Dating(visit.clock);
    this.retry = new Retry(() => void this.deliver(), visit.left);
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
    visit.left.addEventListener("abort", () => retired.aborted || this.sendReplySoFar());
    void this.askIfOn();
  }

  record(window: ChatWindow, title = this.latest?.title ?? ""): void {
    this.dating.note(window);
    // Until a chat has its address, the clock must keep the first times of what is drawn again.
    if (this.stage !== "unnamed") this.visit.clock.noteReading(Date.now());
    this.latest = { window, title };
    this.send(window, title, false);
  }

  /** Whether a window is surely of this chat. Two chats may open with the same prompt. */
  continuesIn(window: ChatWindow): boolean {
    if (this.stage === "unnamed") return true;
    const streams = !!window.held && !!this.latest?.window.held;
    const tells = ({ id, role }: Turn): boolean => streams || !!id || role === "assistant";
    return !!this.latest && overlap(window, this.latest.window, tells);
  }

  /** The page is closing, and there is no time to ask or to queue. */
  close(): void {
    this.sendReplySoFar();
    const captures = this.takeWaiting();
    if (this.isOn) for (const capture of captures) void submit("captureChat", capture);
  }

  private sendReplySoFar(): void {
    if (this.latest?.window.held) this.send(this.latest.window, this.latest.title, true);
  }

  private dated(shown: ShownTurn): DatedTurn {
    return { turn: shown.turn, arrival: this.dating.arrivalOf(shown) };
  }

  private replySoFar({ turns, held }: ChatWindow, isLeaving: boolean): DatedTurn | undefined {
    const [after, now] = [turns.at(-1)?.turn.text, performance.now()];
    if (!held || this.soFar?.after !== after) this.soFar = undefined;
    if (!held) return undefined;
    this.soFar ??= { after, readAt: now };
    if (isLeaving || now - this.soFar.readAt >= SO_FAR_EVERY_MS) {
      const shown = held.read();
      this.soFar = { after, readAt: now, reply: shown ? this.dated(shown) : this.soFar.reply };
    }
    return this.soFar.reply;
  }

  private send(window: ChatWindow, title: string, isLeaving: boolean): void {
    this.wrote ||= window.streaming || (this.typed && this.growsAtEnd(window));
    const soFar = this.replySoFar(window, isLeaving);
    const shown = window.turns.map((turn) => this.dated(turn)).concat(soFar ?? []);
    const { reachesEnd, unrecognised } = window;
    const signature = JSON.stringify([
      title,
      shown.map(({ turn }) => turn),
      reachesEnd,
      unrecognised,
    ]);
    if (shown.length === 0 || signature === this.lastSent) return;
    const turns = this.withLandmark(shown, window);
    this.waiting.push({
      url: this.url,
      title,
      turns: turns.map(({ turn }) => turn),
      arrivals: turns.map(({ arrival }) => arrival),
      unrecognised,
      reachesEnd: reachesEnd && turns.at(-1) === shown.at(-1),
      unfinished: !!soFar,
      unnamed: this.stage === "unnamed",
      live: this.wrote,
      openedAt: this.visit.openedAt,
    });
    this.hasReplies ||= shown.some(({ turn }) => turn.role === "assistant");
    this.lastSent = signature;
    this.previous = window;
    this.wrote = window.streaming;
    void this.deliver();
  }

  private async askIfOn(): Promise<void> {
    this.isOn = await captureIsOn();
  }

  private takeWaiting(): CaptureChat[] {
    const captures =
      this.waiting.length > 0 ? this.waiting.splice(0) : [this.unaccepted ?? []].flat();
    this.unaccepted = undefined;
    return captures;
  }

  /** Windows are sent during a pause too, so that the engine knows which turns to keep out. */
  private async deliver(): Promise<void> {
    if (this.delivering) return;
    this.delivering = true;
    this.waiting.push(...this.takeWaiting());
    while (this.waiting.length > 0) {
      await this.askIfOn();
      const capture = this.waiting.shift();
      if (!capture || !this.isOn) continue;
      const state = await submit("captureChat", capture);
      this.unaccepted = !state || state.skipped?.reason === "paused" ? capture : undefined;
    }
    // A chat that was left is not tried again: its next visit may show another branch.
    if (this.unaccepted && !this.visit.left.aborted) this.retry.later();
    else this.retry.reset();
    this.delivering = false;
  }

  private growsAtEnd({ turns }: ChatWindow): boolean {
    const last = this.previous?.reachesEnd ? this.previous.turns.at(-1) : undefined;
    return !!last && turns.slice(0, -1).some(({ turn }) => isSameTurn(last.turn, turn));
  }

  /** After a jump, adds the nearest turn of the previous window, to show which way it went. */
  private withLandmark(turns: DatedTurn[], window: ChatWindow): DatedTurn[] {
    const { previous } = this;
    if (!previous || overlap(previous, window)) return turns;
    const landmarks = previous.turns.map((shown) => ({
      ...this.dated(shown),
      turn: { ...shown.turn, gapBefore: true },
    }));
    if (window.fromEnd > previous.fromEnd && !window.held)
      return [...turns, ...landmarks.slice(0, 1)];
    const wentDown = window.fromEnd < previous.fromEnd && turns[0]?.turn.gapBefore;
    return wentDown ? [...landmarks.slice(-1), ...turns] : turns;
  }
}
