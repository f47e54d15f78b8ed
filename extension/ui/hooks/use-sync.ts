// Follows the state of sync.

import { useEffect, useState } from "preact/hooks";
import type { SyncStatus } from "../../generated/protocol.ts";
import { readSyncState, type SyncState } from "../../shared/sync-state.ts";
import { useEngineEvent, useRequest } from "./use-request.ts";

/** `null` while sync is off, and undefined until the engine has answered. */
export function useSyncStatus(): SyncStatus | null | undefined {
  const { value } = useRequest("syncStatus", {}, () => false);
  const [announced, setAnnounced] = useState<SyncStatus | null>();
  useEngineEvent((event) => event.type === "sync" && setAnnounced(event.status));
  return announced === undefined ? value : announced;
}

export function useSyncState(): SyncState {
  const [state, setState] = useState<SyncState>({});
  useEffect(() => {
    const read = (): void => void readSyncState().then(setState);
    read();
    chrome.storage.local.onChanged.addListener(read);
    return () => chrome.storage.local.onChanged.removeListener(read);
  }, []);
  return state;
}
