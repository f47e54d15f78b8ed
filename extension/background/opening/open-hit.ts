// Opens a hit at the passage that matched.

import type { Openable, OpenHit } from "../../generated/protocol.ts";
import { RequestError } from "../../shared/messages.ts";
import type { Landing } from "../../shared/tab-messages.ts";
import { chatTabs, tellTab } from "../overlay/chat-tabs.ts";
import { isWebAddress, readerAddress } from "./addresses.ts";

const LANDING_TRIES = 150;
const LANDING_PAUSE_MS = 150;

export type OpenTab = (url: string) => Promise<chrome.tabs.Tab | undefined>;

const inNewTab: OpenTab = (url) => chrome.tabs.create({ url });
const offerFor = (tabId: number | undefined): string => `offer:${tabId}`;

async function showOpenChat(url: string): Promise<chrome.tabs.Tab | undefined> {
  const tab = (await chatTabs()).find((tab) => tab.url?.split(/[?#]/)[0] === url);
  if (!tab) return undefined;
  await chrome.windows.update(tab.windowId, { focused: true });
  return chrome.tabs.update(tab.id, { active: true });
}

/** Nothing announces that a loading tab's content script has started, so this keeps asking. */
async function land(tabId: number, landing: Landing): Promise<void> {
  for (let tries = 0; tries < LANDING_TRIES; tries++) {
    if (await tellTab(tabId, { type: "landOnTurn", landing })) return;
    await new Promise((resume) => setTimeout(resume, LANDING_PAUSE_MS));
  }
}

export async function openHit(
  hit: Openable,
  query: string,
  { stored = false, openTab = inNewTab }: { stored?: boolean; openTab?: OpenTab },
): Promise<void> {
  const url = hit.kind === "conversation" ? hit.url : (hit.openUrl ?? hit.url);
  // A passage in a dated copy is one that the site no longer shows.
  if (stored || hit.passage?.copy || hit.kind === "locus" || !isWebAddress(url)) {
    await openTab(readerAddress(hit, query));
    return;
  }
  if (hit.kind !== "conversation") {
    await openTab(url);
    return;
  }
  const askedAt = Date.now();
  const tab = (await showOpenChat(url)) ?? (await openTab(url));
  if (tab?.id === undefined || !hit.passage || !hit.excerpt) return;
  // Kept here, so that the tab learns neither the query nor a way to open other items.
  await chrome.storage.session.set({ [offerFor(tab.id)]: readerAddress(hit, query) });
  const excerpt = hit.excerpt.slice(...(hit.passage.inExcerpt ?? []));
  void land(tab.id, { url, turnId: hit.passage.turnId, excerpt, askedAt });
}

/** The request never reaches the engine, which checks the fields of all others. */
export function openAskedHit({ hit, query, stored }: OpenHit): Promise<void> {
  expect("hit.id", hit?.id, "number");
  expect("hit.url", hit.url, "string");
  expect("query", query, "string");
  return openHit(hit, query, { stored });
}

function expect(field: string, value: unknown, type: "string" | "number"): void {
  if (typeof value !== type) throw new RequestError("bad_request", `${field}: expected a ${type}`);
}

export async function openOfferedCopy(tabId: number | undefined): Promise<void> {
  const offer = offerFor(tabId);
  const { [offer]: url } = await chrome.storage.session.get<Record<string, string>>(offer);
  if (!url) throw new RequestError("forbidden", "no stored copy was offered to this tab");
  await chrome.storage.session.remove(offer);
  await inNewTab(url);
}
