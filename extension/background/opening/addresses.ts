// The addresses of the reader and of the search page.

import type { Openable } from "../../generated/protocol.ts";

export function isWebAddress(url: string): boolean {
  return /^https?:$/.test(URL.parse(url)?.protocol ?? "");
}

/** The stored copy, at the passage and with the query's words marked. */
export function readerAddress({ id, passage }: Openable, query: string): string {
  const place = new URLSearchParams({ q: query });
  if (passage?.copy) place.set("copy", String(passage.copy.index));
  if (typeof passage?.turn === "number") place.set("turn", String(passage.turn));
  if (passage?.span) place.set("at", String(passage.span[0]));
  if (passage?.second !== undefined) place.set("t", String(passage.second));
  return chrome.runtime.getURL(`app.html#item/${id}?${place}`);
}

export function searchAddress(query: string): string {
  return chrome.runtime.getURL(`app.html#search?${new URLSearchParams({ q: query })}`);
}
