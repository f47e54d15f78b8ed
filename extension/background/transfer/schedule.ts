// Decides when a backup is written, and keeps the truth about how it went in the backup state.

import { type Destination, usesDownloads } from "../../shared/backup/destination.ts";
import { openDownloads } from "../../shared/backup/downloads.ts";
import { openFolder } from "../../shared/backup/folder.ts";
import {
  BACKUP_LOCK,
  type BackupState,
  isUnproven,
  readBackupState,
  updateBackupState,
} from "../../shared/backup/state.ts";
import { t } from "../../shared/i18n.ts";
import { codedError, isPassing } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { tabsStayClosed, withTabsAside } from "./own-tabs.ts";
import { writeBackup } from "./write-backup.ts";

export const BACKUP_ALARM = "backup";

const DAY_MS = 86_400_000;
/** How long tabs get to step aside. One with an unsaved note asks the user first. */
const PATIENCE_MS = 20_000;

function open(): Promise<Destination> {
  return usesDownloads() ? openDownloads() : openFolder();
}

function isLapse(error: unknown): boolean {
  return error instanceof DOMException && error.name === "NotAllowedError";
}

function explain(error: unknown): string {
  const name = error instanceof DOMException && error.name;
  if (name === "NotFoundError") return t("backupFolderGone");
  if (name === "NotAllowedError") return t("backupNotAllowed");
  if (isPassing(codedError(error))) return t("backupInterrupted");
  return name === "QuotaExceededError" ? t("backupDiskFull") : codedError(error).message;
}

async function backUp(evenIfEmpty: boolean): Promise<void> {
  await writeBackup(await open(), evenIfEmpty);
  await updateBackupState({ failure: undefined, lapsed: undefined });
}

/** Call it once the tabs have stayed closed. */
async function prove(): Promise<void> {
  await backUp(true);
  await updateBackupState({ provenAt: Date.now() });
}

function awaitsProof(state: BackupState): boolean {
  return isUnproven(state) && !state.failure;
}

/** Runs one piece of work at a time, and records its failure. */
async function inTurn(work: () => Promise<unknown>): Promise<undefined> {
  await navigator.locks.request(BACKUP_LOCK, async () => {
    await work().catch((error) => {
      const lapsed = isLapse(error);
      const disproved = lapsed ? { provenAt: undefined } : {};
      return updateBackupState({ failure: explain(error), lapsed, ...disproved });
    });
    // Someone who closes the tab half way through set-up hears of it in a minute, not in an hour.
    if ((await readSettings()).backup.everyDays && awaitsProof(await readBackupState())) {
      await chrome.alarms.create(BACKUP_ALARM, { delayInMinutes: 1, periodInMinutes: 60 });
    }
  });
}

function isDue({ lastGoodAt = 0, written, failure }: BackupState, everyDays: number): boolean {
  const last = written?.at(-1);
  // Set-up on the first run backs up an empty archive, which must not stand for a month.
  const wasEmpty = typeof last === "object" && last.items === 0;
  return wasEmpty || Boolean(failure) || Math.abs(Date.now() - lastGoodAt) >= everyDays * DAY_MS;
}

export function backUpIfDue(): Promise<undefined> {
  return inTurn(async () => {
    const [{ backup }, state] = await Promise.all([readSettings(), readBackupState()]);
    if (!backup.everyDays) return;
    if (awaitsProof(state) && (await tabsStayClosed(0))) return prove();
    // Opening alone finds a lapse now, and not only when the next backup is due.
    return isDue(state, backup.everyDays) ? backUp(false) : open();
  });
}

export function backUpNow(): Promise<undefined> {
  return inTurn(() => backUp(true));
}

export function proveBackups(): Promise<undefined> {
  // The outcome is recorded before the tabs return, so that they never show the step before.
  return withTabsAside(() =>
    inTurn(async () => {
      if (!(await tabsStayClosed(PATIENCE_MS))) throw new Error(t("backupTabOpen"));
      await prove();
    }),
  ).then(() => undefined);
}

/** A file still being written when this worker starts was cut short with the last one. */
export function recover(): Promise<void> {
  return navigator.locks.request(BACKUP_LOCK, async () => {
    const { writing } = await readBackupState();
    if (!writing) return;
    await updateBackupState({
      writing: undefined,
      leftover: writing,
      failure: t("backupInterrupted"),
    });
  });
}
