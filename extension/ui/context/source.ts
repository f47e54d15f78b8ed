// What a block of context is made from.

import type { Context, HitAt, PassageAt } from "../../generated/protocol.ts";
import { IS_MAC } from "../../shared/keys.ts";
import { request } from "../../shared/messages.ts";

/** The engine takes no more addresses than this, and no size has room for as many. */
const MOST_URLS = 1000;

export const CONTEXT_KEY: string = IS_MAC ? "⌥↵" : "Alt+↵";

export function isContextKey(event: KeyboardEvent): boolean {
  return event.key === "Enter" && event.altKey;
}

export interface Hits {
  hits: { id: number; passage?: PassageAt | null }[];
  /** What they were found for. */
  query?: string;
}

/** A search's best hits, the items at some addresses, or items that are at hand. */
export type ContextSource = { query: string } | { urls: string[] } | Hits;

export function contextOf(source: ContextSource, maxChars: number): Promise<Context> {
  if ("hits" in source) {
    const hits = source.hits.map(
      ({ id, passage }): HitAt => ({ id, passage: passage ?? undefined }),
    );
    return request("hitContext", { hits, query: source.query, maxChars });
  }
  const fields = "urls" in source ? { urls: source.urls.slice(0, MOST_URLS) } : source;
  return request("context", { ...fields, maxChars });
}
