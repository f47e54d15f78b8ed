// Where scheduled backups go: a folder that the user picked, or in Firefox one inside Downloads.

import type { WrittenBackup } from "../../generated/protocol.ts";

export type Chunks = AsyncIterable<Uint8Array<ArrayBuffer>>;

/** Opening one, or using it, fails with a `NotAllowedError` once the browser's permission is gone. */
export interface Destination {
  /** Resolves to the file's size, once all of it is there. */
  write(name: string, chunks: Chunks): Promise<number>;
  /** The backup, unless it is known to be there no longer. */
  find(backup: WrittenBackup | string): Promise<WrittenBackup | undefined>;
  /** A file that has gone already is no failure. */
  remove(name: string): Promise<void>;
}

/** Only Firefox's manifest names the permission. It lasts, so that set-up needs no proof there. */
export function usesDownloads(): boolean {
  return chrome.runtime.getManifest().optional_permissions?.includes("downloads") ?? false;
}
