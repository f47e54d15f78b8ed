// Puts the script for the archive's hits on the search engines' pages, while that option is on.

import type { Settings } from "../generated/protocol.ts";
import { readSettings } from "../shared/settings.ts";
import { SEARCH_ENGINES, webSearchIn } from "../shared/web-search.ts";
import { tellTab } from "./overlay/chat-tabs.ts";

const ID = "beside";

let lastChange: Promise<void> = Promise.resolve();

async function apply(wanted: boolean): Promise<void> {
  const registered = await chrome.scripting.getRegisteredContentScripts({ ids: [ID] });
  if (wanted === registered.length > 0) return;
  const matches = SEARCH_ENGINES.origins;
  if (wanted) {
    return chrome.scripting.registerContentScripts([
      { id: ID, js: ["content-beside.js"], runAt: "document_end", matches },
    ]);
  }
  await chrome.scripting.unregisterContentScripts({ ids: [ID] });
  // All of them, since a permission that has just been taken away hides their addresses.
  for (const { id } of await chrome.tabs.query({})) {
    if (id !== undefined) void tellTab(id, { type: "besideTurnedOff" });
  }
}

export function applyWebSearch({ besideWebSearch }: Settings): Promise<void> {
  const applied = lastChange.then(() => apply(besideWebSearch));
  lastChange = applied.catch(() => {});
  return applied;
}

/** The query is the browser's word for what the tab shows, and never something that a page sent. */
export async function webSearchQuery({
  tab,
}: chrome.runtime.MessageSender): Promise<string | null> {
  if (!tab?.url || tab.incognito || !(await readSettings()).besideWebSearch) return null;
  return webSearchIn(tab.url);
}
