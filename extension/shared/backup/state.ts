// What this device remembers about its backups. Pages read it without starting the engine.

import type { WrittenBackup } from "../../generated/protocol.ts";
import { usesDownloads } from "./destination.ts";

export interface BackupState {
  installedAt?: number;
  /** The user has seen the suggestion to make backups, or has found them unaided. */
  suggested?: boolean;
  /** The chosen folder's name. */
  folder?: string;
  /**
   * Scheduled backups in that folder, oldest first. No other file there is ever removed.
   * Release 0.1.0 stored bare names.
   */
  written?: (WrittenBackup | string)[];
  lastGoodAt?: number;
  /** When a backup showed that access to the folder outlasts Retrace's tabs. */
  provenAt?: number;
  /** The file being written. */
  writing?: string;
  /** The file of an attempt that was cut short, which the next one removes. */
  leftover?: string;
  failure?: string;
  /** The failure is that the browser took its permission back. */
  lapsed?: boolean;
}

/** Held while a backup is written, and while the folder is changed. */
export const BACKUP_LOCK = "retrace:backup";

const KEY = "backupState";

/** A picked folder has been chosen, but nothing shows yet that it works with no tab open. */
export function isUnproven({ folder, provenAt }: BackupState): boolean {
  return Boolean(folder) && !provenAt && !usesDownloads();
}

export async function readBackupState(): Promise<BackupState> {
  return (await chrome.storage.local.get<{ [KEY]?: BackupState }>(KEY))[KEY] ?? {};
}

export async function updateBackupState(changes: BackupState): Promise<void> {
  await navigator.locks.request("retrace:backup-state", async () => {
    await chrome.storage.local.set({ [KEY]: { ...(await readBackupState()), ...changes } });
  });
}

/** Reports the state now and at each change. Returns a function that stops watching. */
export function watchBackupState(listener: (state: BackupState) => void): () => void {
  const report = (): Promise<void> => readBackupState().then(listener);
  const onChanged = (changes: object): unknown => KEY in changes && report();
  chrome.storage.local.onChanged.addListener(onChanged);
  void report();
  return () => chrome.storage.local.onChanged.removeListener(onChanged);
}
