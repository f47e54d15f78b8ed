// Typed requests to the service worker, from our own pages and from content scripts.

import type { Api, CodedError, ErrorCode } from "../generated/protocol.ts";

/**
 * Requests that the service worker answers itself, because they need only `chrome.*`.
 * Each handler's module adds its own lines to this interface.
 */
// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface BrowserApi {}

type AnyApi = Api & BrowserApi;
export type RequestType = keyof AnyApi;
export type Fields<T extends RequestType> = AnyApi[T]["fields"];
export type Reply<T extends RequestType> = AnyApi[T]["reply"];
export type Envelope<T = unknown> = { ok: true; value: T } | { ok: false; error: CodedError };

export class RequestError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function codedError(error: unknown): CodedError {
  return {
    code: error instanceof RequestError ? error.code : "internal",
    message: error instanceof Error ? error.message : String(error),
  };
}

export function unwrap<T>(envelope: Envelope<T>): T {
  if (envelope.ok) return envelope.value;
  throw new RequestError(envelope.error.code, envelope.error.message);
}

export async function request<T extends RequestType>(
  type: T,
  fields: Fields<T>,
): Promise<Reply<T>> {
  return unwrap(await chrome.runtime.sendMessage({ ...fields, type }));
}
