// The one link to the engine's worker, for the service worker and for pages. It has the worker
// started, follows it through restarts, and sends again what may be repeated.
//
// The runtime in the worker keeps the deadlines. The link keeps them only for a worker that cannot:
// one that never starts, or whose thread is blocked. It has such a worker replaced.

import { type CodedError, type Terms, UNANSWERED } from "../generated/protocol.ts";
import {
  type EngineReply,
  type FromEngine,
  type Life,
  PRESENCE_CHANNEL,
  type Presence,
  REQUESTS_CHANNEL,
  type ToEngine,
} from "./engine-channels.ts";
import { codedError, type Envelope, termsOf, unwrap } from "./messages.ts";

export const TICK_MS = 500;
/** Lets the runtime answer first, since it knows whether a write has begun. */
export const GRACE_MS = 1_000;
/** A worker is replaced after this much silence, or as much as a request in it may take. */
const SILENCE_MS = { least: 15_000, most: 120_000 };
/** Even a request that may take minutes waits no longer than this for a worker to take it. */
const UNSENT_MS = 20_000;
const FAILED_STARTS = 2;
const RESENDS = 2;
/** A worker's last words, such as why it crashed, may arrive just after its lock is free. */
const LAST_WORDS_MS = 100;

export interface Owner {
  /** Does nothing while a worker is running. */
  start(): Promise<unknown>;
  /** Ends the worker, so that the next `start` makes a new one. */
  end(): Promise<unknown>;
  /** The request that each worker must get before any other. */
  firstRequest?(): Promise<unknown>;
}

interface Waiting {
  message: unknown;
  files: File[];
  terms: Terms;
  since: number;
  /** It is sent once a ping with a higher id has been answered. */
  afterPing: number;
  sentTo?: Life;
  resendsLeft: number;
  settle(envelope: Envelope<EngineReply>): void;
}

export class EngineLink {
  private readonly requests = new BroadcastChannel(REQUESTS_CHANNEL);
  private readonly presence = new BroadcastChannel(PRESENCE_CHANNEL);
  private readonly replies = new BroadcastChannel(`retrace:reply:${crypto.randomUUID()}`);
  /** In the order of asking, which is kept when they are sent again. */
  private readonly waiting = new Map<number, Waiting>();
  private issued = 0;
  private life?: Life;
  private answeredPing = 0;
  private first: "due" | "reading" | "sent" | "done" = "due";
  private isStarting = false;
  private failedStarts = 0;
  private timer?: ReturnType<typeof setInterval>;
  /** Counts ticks, so that a sleeping computer fails nothing. The times below are on it. */
  private clock = 0;
  private heardAt = 0;
  private gaveUpAt = 0;
  /** When the worker was last known to be opening the archive, and to be at long work. */
  private openingAt = 0;
  private workingAt = 0;

  constructor(private readonly owner: Owner) {
    this.replies.onmessage = ({ data }: MessageEvent<FromEngine>) => this.hear(data);
    this.presence.onmessage = ({ data }: MessageEvent<Presence>) => this.note(data);
  }

  get isConnected(): boolean {
    return this.life !== undefined;
  }

  /** Changes whenever the engine does work that extends a deadline of these terms. */
  progress({ deadline }: Terms): number {
    return Math.max(this.openingAt, deadline.renews ? this.workingAt : 0);
  }

  async post(message: unknown, files: File[] = []): Promise<EngineReply> {
    const envelope = await new Promise<Envelope<EngineReply>>((settle) => {
      const [, { afterPing }] = this.add(message, files, settle);
      if (!this.life) this.start();
      if (!this.life || afterPing > 0) this.ping();
      this.flush();
    });
    return unwrap(envelope);
  }

  private add(message: unknown, files: File[], settle: Waiting["settle"]): [number, Waiting] {
    const [id, terms] = [++this.issued, termsOf(message)];
    // What cannot be sent twice is not sent to a worker that may have just stopped.
    const [afterPing, resendsLeft] = terms.effect === "once" ? [id, 0] : [0, RESENDS];
    const entry = { message, files, terms, settle, afterPing, resendsLeft, since: this.clock };
    this.waiting.set(id, entry);
    this.timer ??= setInterval(() => this.tick(), TICK_MS);
    return [id, entry];
  }

  private start(): void {
    if (this.isStarting) return;
    this.isStarting = true;
    // A host that is closing cannot be started yet. The next tick tries again.
    void Promise.allSettled([this.owner.start()]).then(() => {
      this.isStarting = false;
    });
  }

  private ping(): void {
    const ping: ToEngine = { type: "ping", id: ++this.issued, replyTo: this.replies.name };
    this.requests.postMessage(ping);
  }

  private flush(): void {
    const { life } = this;
    if (!life || this.first === "reading") return;
    for (const [id, entry] of this.waiting) {
      if (entry.sentTo || entry.afterPing >= this.answeredPing) continue;
      if (this.first === "due" && this.owner.firstRequest) {
        void this.sendFirst(life, this.owner.firstRequest());
        return;
      }
      this.send(id, entry, life);
    }
  }

  private async sendFirst(life: Life, reading: Promise<unknown>): Promise<void> {
    this.first = "reading";
    const [read] = await Promise.allSettled([reading]);
    if (this.life !== life) return;
    if (read.status === "rejected") {
      this.first = "due";
      return this.failUnsent(codedError(read.reason));
    }
    this.first = "sent";
    const [id, entry] = this.add(read.value, [], ({ ok }) => {
      if (this.life === life && this.first === "sent") this.first = ok ? "done" : "due";
    });
    entry.resendsLeft = 0;
    this.send(id, entry, life);
    this.flush();
  }

  private send(id: number, entry: Waiting, life: Life): void {
    const { message, files, since } = entry;
    const [sentAt, replyTo] = [Date.now() - (this.clock - since), this.replies.name];
    const posted: ToEngine = { type: "request", id, replyTo, life, sentAt, message, files };
    entry.sentTo = life;
    try {
      this.requests.postMessage(posted);
    } catch (error) {
      this.fail(id, codedError(error));
    }
  }

  private hear(answer: FromEngine): void {
    this.heardAt = this.clock;
    if (this.first === "sent") this.openingAt = this.clock;
    if (this.sent().some(({ terms }) => terms.deadline.renews)) this.workingAt = this.clock;
    if (answer.type === "pong") {
      this.answeredPing = answer.id;
      if (answer.life !== this.life) this.connect(answer.life);
      this.flush();
    } else if (!answer.envelope.ok && answer.envelope.error.code === "engine_stopped") {
      if (this.first === "done") this.first = "due";
      this.resendOrFail(answer.id, answer.envelope.error);
    } else {
      this.settle(answer.id, answer.envelope);
    }
  }

  private note(presence: Presence): void {
    if (presence.type === "crashed") {
      for (const [id, { sentTo }] of this.waiting) {
        if (sentTo === presence.life) this.fail(id, presence.error);
      }
      this.disconnect(presence.life);
    } else if (this.waiting.size === 0) {
      this.failedStarts = 0;
    } else if (presence.type === "started") {
      this.ping();
    } else if (++this.failedStarts >= FAILED_STARTS) {
      this.failedStarts = 0;
      this.failUnsent(UNANSWERED.notStarted);
    }
  }

  private connect(life: Life): void {
    if (this.life) this.disconnect(this.life);
    this.life = life;
    this.failedStarts = 0;
    void navigator.locks.request(life, { mode: "shared" }, () => {
      setTimeout(() => this.disconnect(life), LAST_WORDS_MS);
    });
  }

  private disconnect(life: Life): void {
    if (this.life !== life) return;
    this.life = undefined;
    this.first = "due";
    for (const [id, { sentTo, terms }] of this.waiting) {
      const error = terms.effect === "reads" ? UNANSWERED.stopped : UNANSWERED.stoppedInWrite;
      if (sentTo) this.resendOrFail(id, error);
    }
    if (this.waiting.size > 0) this.start();
  }

  private resendOrFail(id: number, error: CodedError): void {
    const entry = this.waiting.get(id);
    if (entry && entry.resendsLeft-- > 0) {
      Object.assign(entry, { sentTo: undefined, afterPing: this.issued, since: this.clock });
    } else {
      this.fail(id, error);
    }
  }

  private tick(): void {
    this.clock += TICK_MS;
    for (const [id, entry] of this.waiting) {
      if (this.clock < this.dueAt(entry)) continue;
      const mayWrite = entry.sentTo && entry.terms.effect !== "reads";
      this.fail(id, mayWrite ? UNANSWERED.unconfirmed : UNANSWERED.timedOut);
      this.gaveUpAt = this.clock;
    }
    const longest = Math.max(...this.sent().map(({ terms }) => terms.deadline.milliseconds));
    const allowed = Math.min(Math.max(longest, SILENCE_MS.least), SILENCE_MS.most);
    if (this.clock - this.heardAt >= allowed) {
      void this.replace();
    } else if (this.waiting.size > 0 || this.gaveUpAt > this.heardAt) {
      if (!this.life) this.start();
      this.ping();
    } else {
      clearInterval(this.timer);
      this.timer = undefined;
      this.heardAt = this.clock;
    }
  }

  private dueAt({ terms, since, sentTo }: Waiting): number {
    const { milliseconds } = terms.deadline;
    if (!sentTo) return since + Math.min(milliseconds, UNSENT_MS);
    return Math.max(since, this.progress(terms)) + milliseconds + GRACE_MS;
  }

  private async replace(): Promise<void> {
    const { life } = this;
    this.heardAt = this.clock;
    await Promise.allSettled([this.owner.end()]);
    this.isStarting = false;
    if (life) this.disconnect(life);
  }

  private sent(): Waiting[] {
    return [...this.waiting.values()].filter(({ sentTo }) => sentTo);
  }

  private failUnsent(error: CodedError): void {
    for (const [id, { sentTo }] of this.waiting) if (!sentTo) this.fail(id, error);
  }

  private fail(id: number, error: CodedError): void {
    this.settle(id, { ok: false, error });
  }

  private settle(id: number, envelope: Envelope<EngineReply>): void {
    this.waiting.get(id)?.settle(envelope);
    this.waiting.delete(id);
  }
}
