// Receives captures from content scripts, and from "Save now".

import type { CapturePage, PageState, SiteSettings } from "../../generated/protocol.ts";
import { samePath } from "../../shared/addresses.ts";
import type { Reading, Shown } from "../../shared/capture.ts";
import { chatSiteAt } from "../../shared/chat-sites.ts";
import { t } from "../../shared/i18n.ts";
import { RequestError } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { showPageState, showWarning } from "../badge.ts";
import { engine } from "../engine.ts";
import { capturePdf } from "./pdf.ts";
import { applySources, followAgain, readTab } from "./scripts.ts";

type Sender = chrome.runtime.MessageSender;

const NEVER_KEPT: PageState = { item: null, skipped: { reason: "neverKept" } };

function capture({ kind, fields }: Shown, manual: boolean): Promise<PageState> {
  switch (kind) {
    case "page":
      return engine("capturePage", { ...fields, manual });
    case "chat":
      return engine("captureChat", { ...fields, manual });
    case "response":
      return engine("captureResponse", { ...fields, manual });
    case "pdf":
      return capturePdf(fields, manual);
  }
}

async function store(tabId: number, reading: Shown, manual: boolean): Promise<PageState> {
  const state = await capture(reading, manual);
  // The badge is of the page that the tab shows now, and it may have moved on or closed.
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  if (!tab?.url || !samePath(tab.url, reading.fields.url)) return state;
  const isUnplaced =
    reading.kind === "chat" && reading.fields.unnamed && reading.fields.unrecognised;
  await (isUnplaced
    ? showWarning(tabId, t("badgeChatWithoutAddress"))
    : showPageState(tabId, state));
  return state;
}

function checkOrigin(url: unknown, origin: string | undefined): void {
  if (typeof url !== "string" || URL.parse(url)?.origin !== origin) {
    throw new RequestError("forbidden", "url: a page may only capture its own origin");
  }
}

/** `sender.url` is stale after `pushState`, so the script names its address and we check it. */
export async function receive(reading: Shown, sender: Sender): Promise<PageState> {
  if (sender.tab?.id === undefined || sender.frameId !== 0) {
    throw new RequestError("forbidden", "type: only the top frame of a tab may capture");
  }
  checkOrigin(reading.fields.url, sender.origin);
  if (sender.tab.incognito) return NEVER_KEPT;
  const { skipped } = await store(sender.tab.id, reading, false);
  // A content script learns only whether to stop or to try later: neither what is stored, nor why.
  return !skipped || skipped.reason === "paused" ? { item: null, skipped } : NEVER_KEPT;
}

export async function siteSettings({ tab, origin }: Sender): Promise<SiteSettings> {
  const settings = await readSettings();
  const site = chatSiteAt(origin, settings);
  const isChat = site && !URL.parse(tab?.url ?? "")?.pathname.match(site.routes.public);
  const sourceOn = isChat ? settings.chats : settings.pages;
  const automatic = settings.captureMode !== "manual";
  return { capture: sourceOn && automatic && !tab?.incognito, overlayKey: settings.overlayKey };
}

export async function saveNow(tabId: number): Promise<PageState> {
  if (!Number.isInteger(tabId)) throw new RequestError("bad_request", "tabId: expected an integer");
  const { url, title, incognito } = await chrome.tabs.get(tabId).catch(() => {
    throw new RequestError("not_found", "tabId: there is no such tab");
  });
  // Chrome shows the address of every web page that we may read.
  if (!url) throw new RequestError("forbidden", "tabId: Retrace has no access to this tab");
  if (incognito || !url.startsWith("http")) return NEVER_KEPT;
  // Browsers keep scripts out of a few pages, such as their own store.
  const titleOnly: CapturePage = { url, title: title ?? "", text: "", openedAt: Date.now() };
  const reading: Reading = (await readTab(tabId, url)) ?? { kind: "page", fields: titleOnly };
  if (reading.kind === "temporaryChat") return NEVER_KEPT;
  for (const fields of [reading.fields, ...(reading.responses ?? [])])
    checkOrigin(fields.url, new URL(url).origin);
  // The markup goes last, since it shows the branch that the chat is on now.
  for (const fields of reading.responses ?? []) await capture({ kind: "response", fields }, true);
  const state = await store(tabId, reading, true);
  if (reading.kind === "page" && !state.skipped) await followAgain(tabId, url);
  return state;
}

// At every wake, since a worker can be stopped before its set-up is done.
void readSettings().then(applySources);
