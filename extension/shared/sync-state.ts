// What is kept about sync in `chrome.storage`, so that it can be shown without starting the engine.

export interface SyncState {
  /** Why sync has stopped, if the person needs to know. */
  syncFailure?: string;
  /** The folder that has been seen to work with no tab open. */
  syncFolderProven?: string;
}

export function readSyncState(): Promise<SyncState> {
  return chrome.storage.local.get<SyncState>(["syncFailure", "syncFolderProven"]);
}
