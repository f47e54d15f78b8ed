// Chromium lends a picked folder only while one of Retrace's tabs is open, unless the user has chosen
// "Allow on every visit", and does not say which it is. Only doing without the tabs finds out.

import { t } from "../../shared/i18n.ts";

/** Chromium takes the folder back as the last tab closes. This leaves it a margin. */
const ABSENCE_MS = 1500;
const POLL_MS = 100;

/** A frame in somebody else's tab, such as the overlay, does not count. */
function ownTabs(): Promise<chrome.runtime.ExtensionContext[]> {
  return chrome.runtime.getContexts({ contextTypes: ["TAB"], frameIds: [0] });
}

/** Waits until no tab has been open for long enough. False if one is still open after `patienceMs`. */
export async function tabsStayClosed(patienceMs: number): Promise<boolean> {
  const started = performance.now();
  let lastOpen = started;
  while (performance.now() - lastOpen < ABSENCE_MS) {
    if ((await ownTabs()).length > 0) {
      lastOpen = performance.now();
      if (lastOpen - started >= patienceMs) return false;
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  return true;
}

/** A `data:` page belongs to nobody, so its tab is not one of Retrace's. */
function waitingPage(): string {
  const html = `<!doctype html><meta name="color-scheme" content="light dark"><title>Retrace</title>
<body style="font: 15px system-ui; text-align: center; margin: 35vh 24px 0">
<h1 style="font-size: 20px">${t("backupWaitingTitle")}</h1><p>${t("backupWaiting")}</p>`;
  return `data:text/html;charset=utf-8,${encodeURIComponent(html)}`;
}

/** Opens `url` where a tab is, so that closing that tab closes no window. */
async function openBeside(tabId: number, url?: string): Promise<number | undefined> {
  const { windowId, index, active, pinned } = await chrome.tabs.get(tabId);
  return (await chrome.tabs.create({ url, windowId, index, active, pinned })).id;
}

/** Swaps a tab for a waiting page, and gives the function that swaps it back. */
async function setAside(tab: chrome.runtime.ExtensionContext): Promise<() => Promise<void>> {
  const standIn = await openBeside(tab.tabId, waitingPage());
  if (standIn === undefined) throw new Error(t("backupTabOpen"));
  // Not awaited: a tab with an unsaved note asks first, and may stay.
  chrome.tabs.remove(tab.tabId).catch(() => {});
  let [hasLoaded, isTaken] = [false, false];
  const follow = (id: number, { status }: { status?: string }): void => {
    if (id !== standIn) return;
    isTaken ||= hasLoaded && status === "loading";
    hasLoaded ||= status === "complete";
  };
  chrome.tabs.onUpdated.addListener(follow);
  return async () => {
    chrome.tabs.onUpdated.removeListener(follow);
    // The user has gone to another page in it.
    if (isTaken) return;
    const hasStayed = (await ownTabs()).some(({ tabId }) => tabId === tab.tabId);
    if (!hasStayed) await openBeside(standIn, tab.documentUrl);
    await chrome.tabs.remove(standIn);
  };
}

/** Closes Retrace's tabs during `work`, and then opens them again where they were. */
export async function withTabsAside(work: () => Promise<void>): Promise<void> {
  const returns: (() => Promise<void>)[] = [];
  try {
    for (const tab of await ownTabs()) returns.push(await setAside(tab));
    await work();
  } finally {
    // The user may have closed a waiting page.
    for (const bringBack of returns) await bringBack().catch(() => {});
  }
}
