// How a response passes from the page's world to the capture script.

import { MAX_RESPONSE_CHARS } from "../../generated/protocol.ts";

/** An event of our own, since a posted message would reach the page's listeners. */
const EVENT = "retrace-response";

export interface Copied {
  /** The query stays behind, since it can hold a session's tokens. */
  path: string;
  /** The query's cursor, where it asked for the messages before one. */
  before: string;
  body: string;
}

export function handOver({ path, before, body }: Copied): void {
  if (body.length > MAX_RESPONSE_CHARS) return;
  // In Firefox only a string can be read across worlds.
  const detail = `${path}\n${encodeURIComponent(before)}\n${body}`;
  document.dispatchEvent(new CustomEvent(EVENT, { detail }));
}

/** The page can send anything this way, so the engine trusts it no more than the markup. */
export function onHandOver(take: (copied: Copied) => void, signal: AbortSignal): void {
  const listener = (event: Event): void => {
    const { detail } = event as CustomEvent<unknown>;
    const head = typeof detail === "string" && /^(.{1,500})\n(.{0,500})\n/.exec(detail);
    if (!head || detail.length - head[0].length > MAX_RESPONSE_CHARS) return;
    const before = new URLSearchParams(`before=${head[2]}`).get("before") ?? "";
    take({ path: head[1] ?? "", before, body: detail.slice(head[0].length).toWellFormed() });
  };
  document.addEventListener(EVENT, listener, { signal });
}
