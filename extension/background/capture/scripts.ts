// Gets the capture scripts into tabs: future ones by registration, open ones by injection.

import { CHAT_SITES, type Settings } from "../../generated/protocol.ts";
import { CAPTION_SITES } from "../../shared/captions.ts";
import { READ_NOW, type Reading } from "../../shared/capture.ts";
import { chatPatterns, chatSiteAt, optionalPatterns, patternsOf } from "../../shared/chat-sites.ts";
import { ALL_SITES, readSettings } from "../../shared/settings.ts";
import { setRegistered } from "../registration.ts";
import { TaskQueue } from "../task-queue.ts";

type Script = chrome.scripting.RegisteredContentScript;

const PAGE_SCRIPT = "content-page.js";
const CHAT_SCRIPT = "content-chat.js";
const OVERLAY_SCRIPT = "content-overlay.js";

/** What the open tabs have scripts for. Cleared by an update, which orphans them. */
type Injected = { injected?: Pick<Settings, "pages" | "chats"> & { optional: string[] } };

const changes = new TaskQueue();

function scriptFor(url: string, settings: Settings): string {
  return chatSiteAt(url, settings) ? CHAT_SCRIPT : PAGE_SCRIPT;
}

function inject(tabId: number, ...files: string[]): Promise<unknown> {
  return chrome.scripting.executeScript({ target: { tabId }, files });
}

async function injectIntoOpenTabs(
  patterns: string[] | undefined,
  files: string[],
  settings: Settings,
): Promise<void> {
  const tabs = await chrome.tabs.query({ url: patterns, discarded: false });
  for (const { id, url, incognito } of tabs) {
    if (id === undefined || !url || incognito || !files.includes(scriptFor(url, settings)))
      continue;
    // Not awaited, since a frozen tab never answers. Error pages and the store refuse.
    inject(id, ...files).catch(() => {});
  }
}

/** From the start, so as to see a page send the user on, or fetch its chat, while it loads. */
async function register(script: Script, wanted: boolean): Promise<void> {
  await setRegistered({ ...script, runAt: "document_start" }, wanted);
}

async function permitted(patterns: string[]): Promise<string[]> {
  const has = await Promise.all(
    patterns.map((it) => chrome.permissions.contains({ origins: [it] })),
  );
  return patterns.filter((_, at) => has[at]);
}

async function apply(settings: Settings): Promise<void> {
  const { chats } = settings;
  const pages = settings.pages && (await chrome.permissions.contains(ALL_SITES));
  const optional = await permitted(optionalPatterns(settings));
  const elsewhere = { matches: ALL_SITES.origins, excludeMatches: chatPatterns(settings) };
  const chatScripts = [OVERLAY_SCRIPT, CHAT_SCRIPT];
  const fetching = patternsOf(CHAT_SITES.filter(({ responses }) => responses));
  await register({ id: "page", js: [PAGE_SCRIPT], ...elsewhere }, pages);
  await register({ id: "chats", js: chatScripts, matches: optional }, optional.length > 0);
  await register(
    { id: "responses", js: ["content-responses.js"], matches: fetching, world: "MAIN" },
    chats,
  );
  await register(
    { id: "captions", js: ["content-captions.js"], matches: CAPTION_SITES, world: "MAIN" },
    settings.pages,
  );

  const { injected } = await chrome.storage.session.get<Injected>("injected");
  const added = optional.filter((pattern) => !injected?.optional.includes(pattern));
  if (pages && !injected?.pages)
    await injectIntoOpenTabs(ALL_SITES.origins, [PAGE_SCRIPT], settings);
  if (chats && !injected?.chats)
    await injectIntoOpenTabs(ALL_SITES.origins, [CHAT_SCRIPT], settings);
  if (added.length > 0) await injectIntoOpenTabs(added, chatScripts, settings);
  await chrome.storage.session.set<Injected>({ injected: { pages, chats, optional } });
}

export function applySources(settings: Settings): Promise<void> {
  return changes.run(() => apply(settings));
}

/** What a tab shows now, or nothing if no script can run there. */
export async function readTab(tabId: number, url: string): Promise<Reading | undefined> {
  const ask = async (): Promise<Reading | undefined> =>
    chrome.tabs.sendMessage(tabId, { type: READ_NOW }, { frameId: 0 }).catch(() => undefined);
  const script = scriptFor(url, await readSettings());
  return (await ask()) ?? inject(tabId, script).then(ask, () => undefined);
}

/** A page's script stops at its first refusal, so one that is allowed after all needs a new one. */
export async function followAgain(tabId: number, url: string): Promise<void> {
  if (!chatSiteAt(url, await readSettings())) inject(tabId, PAGE_SCRIPT).catch(() => {});
}
