// The one table of routes: the requests that the service worker answers, or adds something to.
// Every other request goes straight to the engine. Who may send each is declared in the protocol.

import type { Api, BrowserApi } from "../generated/protocol.ts";
import type { Fields, Reply, RequestType } from "../shared/messages.ts";
import { openPanel } from "../shared/panel.ts";
import { askProgram } from "../shared/program.ts";
import { deepSearch } from "./assist/deep-search.ts";
import { removeKey, saveKey, syncKeys } from "./assist/keys.ts";
import { receive, saveNow, siteSettings } from "./capture/index.ts";
import { deleteProject, eraseEverything, forgetItems } from "./forgetting.ts";
import { search, status } from "./history/during-copy.ts";
import { leftByItself } from "./history/visits.ts";
import { openAskedHit, openOfferedCopy } from "./opening/open-hit.ts";
import { claimOverlay } from "./overlay/handshake.ts";
import { configure } from "./settings.ts";
import { proveSyncFolder, startSync } from "./sync.ts";
import { followImport } from "./transfer/index.ts";
import { backUpNow, proveBackups } from "./transfer/schedule.ts";
import { webSearchQuery } from "./web-search.ts";

/** `fields` is unchecked until the engine has read it. */
type Route<T extends RequestType> = (
  fields: Fields<T>,
  sender: chrome.runtime.MessageSender,
) => Promise<Reply<T> extends null ? unknown : Reply<T>>;

export const ROUTES: { [T in keyof BrowserApi]: Route<T> } & { [T in keyof Api]?: Route<T> } = {
  startedAt: async () => performance.timeOrigin,
  configure: ({ settings }) => configure(settings),
  status,
  search,
  deepSearch,

  siteSettings: (_, sender) => siteSettings(sender),
  capturePage: (fields, sender) => receive({ kind: "page", fields }, sender),
  captureChat: (fields, sender) => receive({ kind: "chat", fields }, sender),
  captureResponse: (fields, sender) => receive({ kind: "response", fields }, sender),
  capturePdf: (fields, sender) => receive({ kind: "pdf", fields }, sender),
  leftByItself,
  saveNow: ({ tabId }) => saveNow(tabId),

  openHit: openAskedHit,
  openOfferedCopy: (_, { tab }) => openOfferedCopy(tab?.id),
  openPanel: (_, { tab }) => openPanel(tab?.windowId ?? chrome.windows.WINDOW_ID_CURRENT),
  claimOverlay: ({ secret }, sender) => claimOverlay(secret, sender),
  webSearchQuery: (_, sender) => webSearchQuery(sender),

  forgetItems,
  deleteProject,
  eraseEverything,

  saveKey,
  removeKey,
  syncKeys,

  followImport,
  backUpNow,
  proveBackups,

  startSync,
  proveSyncFolder,
  askProgram: ({ message }) => askProgram(message),
};
