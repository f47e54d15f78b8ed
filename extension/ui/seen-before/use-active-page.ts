// Follows the web page in this window's active tab.

import { useLayoutEffect, useState } from "preact/hooks";
import type { SeenBefore } from "../../generated/protocol.ts";
import { isWebUrl } from "../search/index.ts";

async function activePage(): Promise<SeenBefore | null> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  if (tab?.id === undefined || tab.incognito) return null;
  // With no access to a site, its tab has no address. Firefox's package has no `webNavigation`.
  const top = { tabId: tab.id, frameId: 0 };
  const url = tab.url ?? (await chrome.webNavigation?.getFrame(top).catch(() => null))?.url;
  return url && isWebUrl(url) ? { url, title: tab.title ?? "" } : null;
}

/** `null` for a tab that is incognito or not on the web. */
export function useActivePage(): SeenBefore | null {
  const [page, setPage] = useState<SeenBefore | null>(null);
  useLayoutEffect(() => {
    let latest = 0;
    async function follow(): Promise<void> {
      const asked = ++latest;
      const found = await activePage();
      if (asked === latest) setPage(found);
    }
    const events = [chrome.tabs.onActivated, chrome.tabs.onUpdated];
    for (const event of events) event.addListener(follow);
    void follow();
    return () => {
      for (const event of events) event.removeListener(follow);
    };
  }, []);
  return page;
}
