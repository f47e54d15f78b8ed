// A reply or its error. Scripts load this before the first build, so it takes only generated types.

import type { CodedError, ErrorCode } from "../generated/protocol.ts";

export type Envelope<T = unknown> = { ok: true; value: T } | { ok: false; error: CodedError };

export class RequestError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function unwrap<T>(envelope: Envelope<T>): T {
  if (envelope.ok) return envelope.value;
  throw new RequestError(envelope.error.code, envelope.error.message);
}
