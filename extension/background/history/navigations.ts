// Notes what tabs do, because the history records a jump within a page just as it records a load.

import type { LeftByItself, Navigation, NavigationCause } from "../../generated/protocol.ts";
import { TaskQueue } from "../task-queue.ts";

type Details = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

/** Longer than a visit waits for its title, and than the slowest redirect before that. */
const KEPT_MS = 30_000;
/** A page and the browser tell of one navigation at most this far apart. */
const GAP_MS = 3000;

/** The Firefox package goes without, since it would show a warning of its own there. */
export const navigationsAreTold: boolean = chrome.webNavigation !== undefined;

let recent: Navigation[] = [];
/** For each page that said it left by itself, the load that followed. */
let unasked: Navigation[] = [];
const notes = new TaskQueue();

const slotOf = (tab: number): string => `shownIn${tab}`;

function inTurn(note: () => Promise<void>): Promise<unknown> {
  return notes.run(note).catch(() => {});
}

export async function recentNavigations(): Promise<Navigation[]> {
  await notes.drained();
  const isUnasked = ({ tab, time, from, cause }: Navigation): boolean =>
    cause === "page" &&
    unasked.some((it) => it.tab === tab && it.from === from && Math.abs(it.time - time) < GAP_MS);
  return recent.map((it) => (isUnasked(it) ? { ...it, cause: "redirect" } : it));
}

export function noteLeftByItself(tab: number, { url, to, shownAt }: LeftByItself): void {
  const next: Navigation = { tab, url: to, time: Date.now(), cause: "redirect", from: url };
  const isRecent = ({ time }: Navigation): boolean => next.time - time < KEPT_MS;
  if (navigationsAreTold) unasked = [...unasked.filter(isRecent), next];
  else recent = [...recent.filter(isRecent), { tab, url, time: shownAt, cause: "browser" }, next];
}

function causeOf({ transitionType, transitionQualifiers }: Details): NavigationCause {
  if (transitionQualifiers.includes("forward_back")) return "browser";
  if (transitionQualifiers.includes("client_redirect")) return "redirect";
  return ["link", "form_submit"].includes(transitionType) ? "page" : "browser";
}

/** For tabs that were open before the extension was installed, updated or turned on. */
export function noteOpenTabs(): Promise<unknown> {
  return inTurn(async () => {
    if (!navigationsAreTold) return;
    const known = await chrome.storage.session.get();
    for (const { id: tabId } of await chrome.tabs.query({})) {
      if (tabId === undefined || slotOf(tabId) in known) continue;
      const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null);
      if (frame) await chrome.storage.session.set({ [slotOf(tabId)]: frame.url });
    }
  });
}

/** Calls `onLeft` when a page has been left, moments after it loaded, by its own doing or a click. */
export function watchNavigations(onLeft: () => void): void {
  if (!navigationsAreTold) return;
  const note = ({ tabId: tab, frameId, url, timeStamp }: Details, cause: NavigationCause): void => {
    if (frameId !== 0) return;
    const time = Math.floor(timeStamp);
    void inTurn(async () => {
      // Session storage outlasts the service worker, and is never written to disk.
      const slot = slotOf(tab);
      const { [slot]: from } = await chrome.storage.session.get<Record<string, string>>(slot);
      recent = recent.filter((earlier) => time - earlier.time < KEPT_MS);
      const follows = recent.some((earlier) => earlier.tab === tab);
      recent.push({ tab, url, time, cause, from });
      if (follows && (cause === "redirect" || cause === "page")) onLeft();
      await chrome.storage.session.set({ [slot]: url });
    });
  };
  const { onCommitted, onHistoryStateUpdated, onReferenceFragmentUpdated } = chrome.webNavigation;
  onCommitted.addListener((details) => note(details, causeOf(details)));
  for (const event of [onHistoryStateUpdated, onReferenceFragmentUpdated]) {
    event.addListener((details) => note(details, "inPage"));
  }
  chrome.tabs.onRemoved.addListener((tab) => {
    void inTurn(() => chrome.storage.session.remove(slotOf(tab)));
  });
}
