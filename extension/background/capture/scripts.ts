// Gets the capture scripts into tabs: future ones by registration, open ones by injection.

import type { Settings } from "../../generated/protocol.ts";
import { READ_NOW, type Reading } from "../../shared/capture.ts";
import { ALL_SITES } from "../../shared/settings.ts";

const PAGE_SCRIPT = "content-page.js";
const CHAT_SCRIPT = "content-chat.js";
const CHAT_SITES: string[] = chrome.runtime.getManifest().content_scripts?.[0]?.matches ?? [];

/** Which sources the open tabs have scripts for. Cleared by an update, which orphans them. */
type Injected = { injected?: Pick<Settings, "pages" | "chats"> };

let lastChange: Promise<void> = Promise.resolve();

export function isChatSite(origin: string | undefined): boolean {
  return CHAT_SITES.includes(`${origin}/*`);
}

function scriptFor(url: string): string {
  return isChatSite(new URL(url).origin) ? CHAT_SCRIPT : PAGE_SCRIPT;
}

function inject(tabId: number, script: string): Promise<unknown> {
  return chrome.scripting.executeScript({ target: { tabId }, files: [script] });
}

async function injectIntoOpenTabs(script: string): Promise<void> {
  const tabs = await chrome.tabs.query({ url: ALL_SITES.origins, discarded: false });
  for (const { id, url, incognito } of tabs) {
    if (id === undefined || !url || incognito || scriptFor(url) !== script) continue;
    // Not awaited, since a frozen tab never answers. Error pages and the store refuse.
    inject(id, script).catch(() => {});
  }
}

async function registerPageScript(wanted: boolean): Promise<void> {
  const id = "page";
  const registered = await chrome.scripting.getRegisteredContentScripts({ ids: [id] });
  if (wanted === registered.length > 0) return;
  if (!wanted) return chrome.scripting.unregisterContentScripts({ ids: [id] });
  const where = { matches: ALL_SITES.origins, excludeMatches: CHAT_SITES };
  // From the start, so as to see a page send the user on while it loads.
  await chrome.scripting.registerContentScripts([
    { id, js: [PAGE_SCRIPT], runAt: "document_start", ...where },
  ]);
}

async function apply({ chats, pages: pagesChosen }: Settings): Promise<void> {
  const pages = pagesChosen && (await chrome.permissions.contains(ALL_SITES));
  await registerPageScript(pages);
  const { injected } = await chrome.storage.session.get<Injected>("injected");
  if (pages && !injected?.pages) await injectIntoOpenTabs(PAGE_SCRIPT);
  if (chats && !injected?.chats) await injectIntoOpenTabs(CHAT_SCRIPT);
  await chrome.storage.session.set<Injected>({ injected: { pages, chats } });
}

export function applySources(settings: Settings): Promise<void> {
  const applied = lastChange.then(() => apply(settings));
  lastChange = applied.catch(() => {});
  return applied;
}

/** What a tab shows now, or nothing if no script can run there. */
export function readTab(tabId: number, url: string): Promise<Reading | undefined> {
  const ask = async (): Promise<Reading | undefined> =>
    chrome.tabs.sendMessage(tabId, { type: READ_NOW }, { frameId: 0 }).catch(() => undefined);
  return ask().then(
    (reading) => reading ?? inject(tabId, scriptFor(url)).then(ask, () => undefined),
  );
}

/** A page's script stops at its first refusal, so one that is allowed after all needs a new one. */
export function followAgain(tabId: number, url: string): void {
  if (scriptFor(url) === PAGE_SCRIPT) inject(tabId, PAGE_SCRIPT).catch(() => {});
}
