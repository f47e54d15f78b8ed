// Where an item opens: on its site, or as its stored copy in the full tab.

import type { Openable, PassageAt } from "../../generated/protocol.ts";
import { request } from "../../shared/messages.ts";

const IN_APP = location.pathname === "/app.html";

/** A hash route of app.html, such as `#search?q=otter`. Empty parameters are left out. */
export function route(
  path: string,
  parameters: Record<string, string | number | null | undefined> = {},
): string {
  const present = Object.entries(parameters)
    .map(([name, value]) => [name, String(value ?? "")])
    .filter(([, value]) => value !== "");
  return present.length > 0 ? `#${path}?${new URLSearchParams(present)}` : `#${path}`;
}

export function readerRoute(id: number, query?: string, passage?: PassageAt | null): string {
  const [at, to] = passage?.span ?? [];
  const place = { copy: passage?.copy?.index, turn: passage?.turn, at, to, t: passage?.second };
  return route(`item/${id}`, { q: query, ...place });
}

export function appUrl(hash: string): string {
  return chrome.runtime.getURL(`app.html${hash}`);
}

/** Goes there in place from the full tab, and in a new tab from any other page. */
export async function openApp(hash: string): Promise<void> {
  if (IN_APP) location.hash = hash;
  else await chrome.tabs.create({ url: appUrl(hash) });
}

export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

/** A passage in a dated copy is one that the site no longer shows. */
export function isOnItsSite({ url, passage }: Openable): boolean {
  return isWebUrl(url) && !passage?.copy;
}

export async function openHit(hit: Openable, query: string, inReader = false): Promise<void> {
  const stored = inReader || !isOnItsSite(hit);
  if (stored && IN_APP) location.hash = readerRoute(hit.id, query, hit.passage);
  else await request("openHit", { hit, query, stored });
}
