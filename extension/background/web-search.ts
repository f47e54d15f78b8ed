// Puts the script for the archive's hits on the search engines' pages, while that option is on.

import type { Settings } from "../generated/protocol.ts";
import { readSettings } from "../shared/settings.ts";
import { SEARCH_ENGINES, webSearchIn } from "../shared/web-search.ts";
import { tellTab } from "./overlay/chat-tabs.ts";
import { setRegistered } from "./registration.ts";
import { TaskQueue } from "./task-queue.ts";

const changes = new TaskQueue();

async function apply(wanted: boolean): Promise<void> {
  const script = { id: "beside", js: ["content-beside.js"], matches: SEARCH_ENGINES.origins };
  const wasOn = await setRegistered({ ...script, runAt: "document_end" }, wanted);
  if (wanted || !wasOn) return;
  // All of them, since a permission that has just been taken away hides their addresses.
  for (const { id } of await chrome.tabs.query({})) {
    if (id !== undefined) void tellTab(id, { type: "besideTurnedOff" });
  }
}

export function applyWebSearch({ besideWebSearch }: Settings): Promise<void> {
  return changes.run(() => apply(besideWebSearch));
}

/** The query is the browser's word for what the tab shows, and never something that a page sent. */
export async function webSearchQuery({
  tab,
}: chrome.runtime.MessageSender): Promise<string | null> {
  if (!tab?.url || tab.incognito || !(await readSettings()).besideWebSearch) return null;
  return webSearchIn(tab.url);
}
