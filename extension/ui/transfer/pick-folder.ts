// Lets the user pick the folder for backups, in such a way that access to it can be made to last.
//
// Chromium offers "Allow on every visit" only for a permission that began with a stored handle. One
// that began in the picker lives as long as any handle to the folder, and the service worker's go
// only when it stops. So the picker opens in a frame, and removing that ends its handle at once.

import { type Folder, keepFolder, READ_WRITE, readFolder } from "../../shared/backup/folder.ts";
import { BACKUP_LOCK, updateBackupState } from "../../shared/backup/state.ts";

declare global {
  interface Window {
    /** Firefox has none, and Brave hides it. */
    showDirectoryPicker?(access: typeof READ_WRITE): Promise<Folder>;
  }
}

let frame: HTMLIFrameElement | undefined;

/** Call it ahead of the click, which counts only for the frames that are there already. */
export function preparePicker(): void {
  if (frame || !window.showDirectoryPicker) return;
  frame = Object.assign(document.createElement("iframe"), { hidden: true });
  document.body.append(frame);
}

async function pick(): Promise<boolean> {
  // Read later, it would share the picker's permission if the same folder is picked again.
  const previous = await readFolder();
  const picking = window.showDirectoryPicker?.call(frame?.contentWindow, READ_WRITE);
  const folder = await picking?.catch((error: DOMException) => {
    if (error.name !== "AbortError") throw new Error(error.message);
  });
  if (!folder) return false;
  const isSame = await previous?.isSameEntry(folder).catch(() => false);
  const fresh = isSame ? {} : { written: [], lastGoodAt: undefined, leftover: undefined };
  await navigator.locks.request(BACKUP_LOCK, async () => {
    await updateBackupState({ ...fresh, provenAt: undefined });
    await keepFolder(folder);
    const { name } = folder;
    frame?.remove();
    frame = undefined;
    await updateBackupState({ folder: name, suggested: true });
  });
  return true;
}

/** Says whether one was picked. Must be called straight from a click. */
export function pickFolder(): Promise<boolean> {
  return pick().finally(preparePicker);
}
