// The direct line to the engine's worker. Only our own origin can open these channels, so no
// content script or web page can use it.

import type { Api } from "../generated/protocol.ts";
import { type Envelope, RequestError, request, unwrap } from "./messages.ts";

export const REQUESTS_CHANNEL = "retrace:requests";
/** A client says "hello"; the worker says "ready" then, and once when it starts. */
export const PRESENCE_CHANNEL = "retrace:presence";
/** The worker holds this lock for as long as it lives. */
export const ENGINE_LOCK = "retrace:engine";

export interface Posted {
  id: number;
  replyTo: string;
  message: unknown;
  files: File[];
}

export interface EngineReply<T = unknown> {
  value: T;
  bytes?: Uint8Array<ArrayBuffer>;
}

export interface Answered {
  id: number;
  envelope: Envelope<EngineReply>;
}

/** A connection to one life of the worker. */
export class EngineLink {
  alive = true;
  private readonly requests = new BroadcastChannel(REQUESTS_CHANNEL);
  private readonly replies = new BroadcastChannel(`retrace:reply:${crypto.randomUUID()}`);
  private readonly waiting = new Map<number, (envelope: Envelope<EngineReply>) => void>();
  private nextId = 0;

  /** Resolves to `null` when no worker answers in time. */
  static connect(timeoutMs: number): Promise<EngineLink | null> {
    const presence = new BroadcastChannel(PRESENCE_CHANNEL);
    return new Promise<boolean>((resolve) => {
      presence.onmessage = ({ data }: MessageEvent<string>) => data === "ready" && resolve(true);
      presence.postMessage("hello");
      setTimeout(resolve, timeoutMs, false);
    }).then((ready) => {
      presence.close();
      return ready ? new EngineLink() : null;
    });
  }

  private constructor() {
    this.replies.onmessage = ({ data }: MessageEvent<Answered>) => {
      this.waiting.get(data.id)?.(data.envelope);
      this.waiting.delete(data.id);
    };
    void navigator.locks.request(ENGINE_LOCK, { mode: "shared" }, () => this.onStopped());
  }

  async post(message: unknown, files: File[] = []): Promise<EngineReply> {
    if (!this.alive) throw stopped();
    const posted: Posted = { id: this.nextId++, replyTo: this.replies.name, message, files };
    this.requests.postMessage(posted);
    return unwrap(await new Promise((resolve) => this.waiting.set(posted.id, resolve)));
  }

  private onStopped(): void {
    this.alive = false;
    this.requests.close();
    // The worker's last words, such as why it crashed, travel separately and may be just behind.
    setTimeout(() => {
      const { code, message } = stopped();
      for (const settle of this.waiting.values()) settle({ ok: false, error: { code, message } });
      this.replies.close();
    }, 100);
  }
}

function stopped(): RequestError {
  return new RequestError("engine_stopped", "The engine stopped before it answered. Try again.");
}

let pageLink: EngineLink | null = null;

/** For our own pages, when a request carries files or its reply carries bytes. */
export async function callEngine<T extends keyof Api>(
  type: T,
  fields: Api[T]["fields"],
  { files }: { files?: File[] } = {},
): Promise<EngineReply<Api[T]["reply"]>> {
  if (!pageLink?.alive) {
    await request("status", {});
    pageLink = await EngineLink.connect(10_000);
  }
  if (!pageLink) throw stopped();
  return (await pageLink.post({ ...fields, type }, files)) as EngineReply<Api[T]["reply"]>;
}
