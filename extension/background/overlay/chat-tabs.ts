// Finds the tabs of chat sites, and talks to their content scripts.

import { chatPatterns } from "../../shared/chat-sites.ts";
import { readSettings } from "../../shared/settings.ts";
import type { TabMessage } from "../../shared/tab-messages.ts";

type ChatTab = chrome.tabs.Tab & { id: number };

/** Resolves to whether the tab's content script said yes. A tab without one says no. */
export function tellTab(tabId: number, message: TabMessage): Promise<boolean> {
  return chrome.tabs.sendMessage(tabId, message, { frameId: 0 }).then(
    (answer) => answer === true,
    () => false,
  );
}

export async function chatTabs(): Promise<ChatTab[]> {
  const url = chatPatterns(await readSettings());
  return (await chrome.tabs.query({ url })).filter((tab): tab is ChatTab => tab.id !== undefined);
}
