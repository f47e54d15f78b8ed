// What passes between the engine's worker and its links. Only our own origin can open these
// channels, so no content script or web page can use them.

import type { CodedError } from "../generated/protocol.ts";
import type { Envelope } from "./messages.ts";

/** Carries `ToEngine`. The answers go to a channel of the link's own. */
export const REQUESTS_CHANNEL = "retrace:requests";
/** Carries `Presence`. */
export const PRESENCE_CHANNEL = "retrace:presence";
/** Held by the worker for as long as it lives, so that the archive has one writer. */
export const ENGINE_LOCK = "retrace:engine";

/** Names one life of the worker, and a lock whose release says that this life is over. */
export type Life = string;

export interface Posted {
  type: "request";
  /** No later worker may take it, since the link has by then answered it or sent it again. */
  life: Life;
  sentAt: number;
  message: unknown;
  files: File[];
}

export type ToEngine = { id: number; replyTo: string } & (Posted | { type: "ping" });

export interface EngineReply<T = unknown> {
  value: T;
  bytes?: Uint8Array<ArrayBuffer>;
}

export type FromEngine =
  | { type: "pong"; id: number; life: Life }
  | { type: "reply"; id: number; envelope: Envelope<EngineReply> };

export type Presence =
  | { type: "started" }
  | { type: "failedToStart" }
  | { type: "crashed"; life: Life; error: CodedError };

export function postOnce(name: string, message: FromEngine | Presence): void {
  const channel = new BroadcastChannel(name);
  try {
    channel.postMessage(message);
  } finally {
    channel.close();
  }
}
