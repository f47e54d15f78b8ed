// Follows deletions from the browser's history.

import { readSettings } from "../../shared/settings.ts";
import { engine } from "../engine.ts";

/** The browser reports one deletion as several events, such as one for each day that it covers. */
const BURST_MS = 600;

const removed = new Set<string>();
let burstEnd: ReturnType<typeof setTimeout> | undefined;

function followRemoval(allHistory: boolean): void {
  const urls = [...removed];
  removed.clear();
  // The engine shows a failure.
  if (allHistory || urls.length > 0) engine("historyRemoved", { allHistory, urls }).catch(() => {});
}

chrome.history.onVisitRemoved.addListener(async ({ allHistory, urls = [] }) => {
  if (!(await readSettings()).followDeletions) return;
  for (const url of urls) removed.add(url);
  clearTimeout(burstEnd);
  if (allHistory) followRemoval(true);
  else burstEnd = setTimeout(followRemoval, BURST_MS, false);
});

// A fresh visit brings a page back, and must not be mistaken for one made before its deletion.
chrome.history.onVisited.addListener(({ url = "" }) => removed.delete(url));
