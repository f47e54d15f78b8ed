// Keeps the chat tabs' overlay script and its key current, and opens the panel on its command.

import { openPanel } from "../../shared/panel.ts";
import { readSettings } from "../../shared/settings.ts";
import { onStart } from "../start.ts";
import { chatTabs, tellTab } from "./chat-tabs.ts";

chrome.commands.onCommand.addListener((command, tab) => {
  if (command === "open-panel") void openPanel(tab?.windowId ?? chrome.windows.WINDOW_ID_CURRENT);
});

chrome.storage.sync.onChanged.addListener(async (changes) => {
  if (!("overlayKey" in changes)) return;
  const [{ overlayKey: key }, tabs] = await Promise.all([readSettings(), chatTabs()]);
  for (const { id } of tabs) void tellTab(id, { type: "overlayKeyChanged", key });
});

// The manifest's content scripts reach only the tabs that load once the extension is running.
void onStart(async () => {
  const files = ["content-overlay.js"];
  const tabs = await chatTabs();
  // A tab that is discarded or shows an error page takes no script, and gets one when it reloads.
  await Promise.allSettled(
    tabs.map(({ id }) => chrome.scripting.executeScript({ target: { tabId: id }, files })),
  );
});
