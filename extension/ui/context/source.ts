// What a block of context is made from.

import type { Context } from "../../generated/protocol.ts";
import { request } from "../../shared/messages.ts";

/** The engine takes no more addresses than this, and no size has room for as many. */
const MOST_URLS = 1000;

/** A search's best hits, or the items at some addresses. */
export type ContextSource = { query: string } | { urls: string[] };

export function contextOf(source: ContextSource, maxChars: number): Promise<Context> {
  const fields = "urls" in source ? { urls: source.urls.slice(0, MOST_URLS) } : source;
  return request("context", { ...fields, maxChars });
}
