// What this device remembers about its backups. Pages read it without starting the engine.

export interface BackupState {
  installedAt?: number;
  /** The user has seen the suggestion to make backups, or has found them unaided. */
  suggested?: boolean;
  /** The chosen folder's name. */
  folder?: string;
  /** Scheduled backups in that folder, oldest first. No other file there is ever removed. */
  written?: string[];
  lastGoodAt?: number;
  /** The file being written. Still set later, it shows that the attempt was cut short. */
  writing?: string;
  failure?: string;
}

const KEY = "backupState";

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
