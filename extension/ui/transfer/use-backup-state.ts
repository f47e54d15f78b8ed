// Follows the state of scheduled backups.

import { useEffect, useState } from "preact/hooks";
import { type BackupState, watchBackupState } from "../../shared/backup/state.ts";

export function useBackupState(): BackupState {
  const [state, setState] = useState<BackupState>({});
  useEffect(() => watchBackupState(setState), []);
  return state;
}
