// The toolbar icon's badge: a pause or something to attend to for all tabs, and trouble for one.

import type { ArchiveStatus, PageState, Settings } from "../generated/protocol.ts";
import { readBackupState } from "../shared/backup/state.ts";
import { onEngineEvent } from "../shared/events.ts";
import { t } from "../shared/i18n.ts";
import { readSettings } from "../shared/settings.ts";
import { readSyncState } from "../shared/sync-state.ts";

/** Kept in `chrome.storage`, so that the badge can be shown without starting the engine. */
type Trash = { undecided?: number };

const PAUSED_COLOUR = "#5f6368";
const WARNING_COLOUR = "#b45309";

async function show(text: string, title: string, color: string, tabId?: number): Promise<void> {
  await Promise.all([
    chrome.action.setBadgeText({ tabId, text }),
    chrome.action.setTitle({ tabId, title }),
    chrome.action.setBadgeBackgroundColor({ tabId, color }),
  ]);
}

export function isPaused({ pausedUntil }: Settings): boolean {
  return pausedUntil !== null && Date.now() < pausedUntil;
}

let lastShown: Promise<void> = Promise.resolve();

async function showMostPressing(): Promise<void> {
  const [settings, { failure }, { undecided }, { syncFailure }] = await Promise.all([
    readSettings(),
    readBackupState(),
    chrome.storage.local.get<Trash>("undecided"),
    readSyncState(),
  ]);
  if (isPaused(settings)) return show("II", t("badgePaused"), PAUSED_COLOUR);
  if (undecided) return show("!", t("badgeTrash"), WARNING_COLOUR);
  if (failure && settings.backup.everyDays) return show("!", t("badgeBackup"), WARNING_COLOUR);
  if (syncFailure) return show("!", t("badgeSync"), WARNING_COLOUR);
  return show("", t("appName"), PAUSED_COLOUR);
}

/** One at a time, so that an older state is never shown last. */
export function showBadge(): Promise<void> {
  lastShown = lastShown.then(showMostPressing, showMostPressing);
  return lastShown;
}

let noted: number | undefined;

export function noteStatus({ undecided }: ArchiveStatus): void {
  if (undecided === noted) return;
  noted = undecided;
  void chrome.storage.local.set<Trash>({ undecided });
}

/** Warns on one tab, or with `null` lets it show the common badge again. */
export async function showWarning(tabId: number, warning: string | null): Promise<void> {
  // `null` clears a tab's own value, though the typings do not say so.
  const unset = null as unknown as string;
  const shown = warning
    ? show("!", warning, WARNING_COLOUR, tabId)
    : Promise.all([
        chrome.action.setBadgeText({ tabId, text: unset }),
        chrome.action.setTitle({ tabId, title: "" }),
      ]);
  // The tab may have closed since its capture.
  await shown.catch(() => {});
}

export function showPageState(tabId: number, { item }: PageState): Promise<void> {
  const unrecognised = item?.notices.includes("layoutNotRecognised");
  return showWarning(tabId, unrecognised ? t("badgeLayoutNotRecognised") : null);
}

onEngineEvent((event) => event.type === "progress" && noteStatus(event.status));
chrome.storage.local.onChanged.addListener((changes) => {
  if (["undecided", "backupState", "syncFailure"].some((name) => name in changes)) void showBadge();
});

// At every wake, since a worker can be stopped before its set-up is done.
void showBadge();
