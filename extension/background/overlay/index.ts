// The ways into Retrace from the rest of the browser, and the way out to a hit.

import { RequestError } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { route } from "../router.ts";
import { chatTabs, tellTab } from "./chat-tabs.ts";
import { claimOverlay } from "./handshake.ts";
import "../opening/omnibox.ts";
import { openPanel } from "../../shared/panel.ts";
import { openHit, openOfferedCopy } from "../opening/open-hit.ts";
import "../opening/selection-menu.ts";

/** These requests never reach the engine, which checks the fields of all others. */
function expect(field: string, value: unknown, type: "string" | "number"): void {
  if (typeof value !== type) throw new RequestError("bad_request", `${field}: expected a ${type}`);
}

function windowOf(tab: chrome.tabs.Tab | undefined): number {
  return tab?.windowId ?? chrome.windows.WINDOW_ID_CURRENT;
}

route("openHit", {
  from: ["page", "overlay"],
  async handle({ hit, query, stored }) {
    expect("hit.id", hit?.id, "number");
    expect("hit.url", hit.url, "string");
    expect("query", query, "string");
    await openHit(hit, query, { stored });
    return null;
  },
});

route("openOfferedCopy", {
  from: ["content"],
  handle: (_, { tab }) => openOfferedCopy(tab?.id).then(() => null),
});

route("openPanel", {
  from: ["content"],
  handle: (_, { tab }) => openPanel(windowOf(tab)).then(() => null),
});

route("claimOverlay", {
  from: ["stranger"],
  handle: ({ secret }, sender) => claimOverlay(secret, sender),
});

chrome.commands.onCommand.addListener((command, tab) => {
  if (command === "open-panel") void openPanel(windowOf(tab));
});

chrome.storage.sync.onChanged.addListener(async (changes) => {
  if (!("overlayKey" in changes)) return;
  const [{ overlayKey: key }, tabs] = await Promise.all([readSettings(), chatTabs()]);
  for (const { id } of tabs) void tellTab(id, { type: "overlayKeyChanged", key });
});

// The manifest's content scripts reach only the tabs that load after an install or an update.
chrome.runtime.onInstalled.addListener(async () => {
  const files = ["content-overlay.js"];
  const tabs = await chatTabs();
  // A tab that is discarded or shows an error page takes no script, and gets one when it reloads.
  await Promise.allSettled(
    tabs.map(({ id }) => chrome.scripting.executeScript({ target: { tabId: id }, files })),
  );
});
