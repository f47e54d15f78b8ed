// The requests for one list of hits: those on show, and the good ones beyond them.

import type { Hit, MoreHits, Search, SearchResults } from "../../generated/protocol.ts";
import { request } from "../../shared/messages.ts";

/** The most that one request gives, and where a ranking ends. */
export const MOST_RANKED = 1000;

export interface Total {
  count: number;
  /** There are more than were counted. */
  capped: boolean;
}

/** A query with no subject lists items, and its list has no end. */
export function isListing(hits: Hit[]): boolean {
  return hits[0]?.foundBy === null;
}

export function good(hits: Hit[]): Hit[] {
  return hits.filter((hit) => !hit.weak);
}

export async function fetchHits(
  search: Search & { limit: number },
  stopped: AbortSignal,
): Promise<SearchResults> {
  const page = (skip: number): Promise<SearchResults> => {
    const limit = Math.min(search.limit - skip, MOST_RANKED);
    return request("search", { ...search, limit, skip: skip || undefined }, stopped);
  };
  const results = await page(0);
  const hits = new Map(results.hits.map((hit) => [hit.id, hit]));
  let isFull = isListing(results.hits) && hits.size === MOST_RANKED;
  for (let skip = MOST_RANKED; isFull && skip < search.limit; skip += MOST_RANKED) {
    if (stopped.aborted) break;
    const next = (await page(skip)).hits;
    // An item that arrives meanwhile pushes one that is here already onto the next page.
    for (const hit of next) hits.set(hit.id, hit);
    isFull = next.length === MOST_RANKED;
  }
  return { ...results, hits: [...hits.values()] };
}

/** A list that is not full has no more. */
export async function fetchMore(
  { query, filter, searchBox, limit }: Search & { limit: number },
  hits: Hit[],
  everyId: boolean,
): Promise<MoreHits> {
  if (hits.length < Math.min(limit, MOST_RANKED)) return { count: 0, ids: [], capped: false };
  const shown = hits.map(({ id }) => id);
  return request("moreHits", { query, filter, searchBox, shown, everyId });
}
