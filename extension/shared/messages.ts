// Typed requests to the service worker, from our own pages and from content scripts.

import {
  type Api,
  type BrowserApi,
  type CodedError,
  TERMS,
  type Terms,
  UNANSWERED,
} from "../generated/protocol.ts";
import { type Envelope, RequestError, unwrap } from "./envelope.ts";
import { forPeople } from "./refusals.ts";

export { type Envelope, RequestError, unwrap };

type AnyApi = Api & BrowserApi;
export type RequestType = keyof AnyApi;
export type Fields<T extends RequestType> = AnyApi[T]["fields"];
export type Reply<T extends RequestType> = AnyApi[T]["reply"];

const RETRY_DELAYS_MS = [100, 500, 2000];

export function codedError(error: unknown): CodedError {
  return {
    code: error instanceof RequestError ? error.code : "internal",
    message: error instanceof Error ? error.message : String(error),
  };
}

export function typeOf(message: unknown): RequestType | undefined {
  const type = (message as { type?: unknown } | null)?.type;
  return typeof type === "string" && Object.hasOwn(TERMS, type) ? (type as RequestType) : undefined;
}

/** A message of no known type goes to the engine like a plain read, and is refused there. */
export function termsOf(message: unknown): Terms {
  return TERMS[typeOf(message) ?? "status"];
}

/** The request was not refused but went unanswered, so asking later may well work. */
export function isPassing({ code }: CodedError): boolean {
  return code === "engine_stopped" || code === "timed_out" || code === "unconfirmed";
}

/** Errors are worded for a person, and the browser's own for a stopped worker is replaced by ours. */
async function deliver(message: unknown): Promise<Envelope> {
  let envelope: Envelope | undefined;
  try {
    envelope = await chrome.runtime.sendMessage(message);
  } catch {}
  const { stopped, stoppedInWrite } = UNANSWERED;
  const error = termsOf(message).effect === "reads" ? stopped : stoppedInWrite;
  return envelope?.ok ? envelope : { ok: false, error: forPeople(envelope?.error ?? error) };
}

/** Asks a few times if the request went unanswered and may be repeated, until `signal` aborts. */
export async function request<T extends RequestType>(
  type: T,
  fields: Fields<T>,
  signal?: AbortSignal,
): Promise<Reply<T>> {
  const { effect } = TERMS[type];
  for (let attempt = 0; ; attempt++) {
    const envelope = (await deliver({ ...fields, type })) as Envelope<Reply<T>>;
    const delay = RETRY_DELAYS_MS[attempt];
    if (envelope.ok || effect === "once" || delay === undefined) return unwrap(envelope);
    // A crash fails every request that is waiting, not only the one that caused it.
    const mayBeBystander = envelope.error.code === "internal" && effect === "reads" && !attempt;
    // An unconfirmed write is still under way, and a second could undo a later change.
    const isLost = isPassing(envelope.error) && envelope.error.code !== "unconfirmed";
    if (!isLost && !mayBeBystander) return unwrap(envelope);
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (signal?.aborted) return unwrap(envelope);
  }
}
