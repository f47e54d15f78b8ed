import type { TabMessage } from "./api.ts";

/** Resolves to whether the tab's content script said yes. A tab without one says no. */
export function tellTab(tabId: number, message: TabMessage): Promise<boolean> {
  return chrome.tabs.sendMessage(tabId, message, { frameId: 0 }).then(
    (answer) => answer === true,
    () => false,
  );
}
