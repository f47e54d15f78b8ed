// Lets the user pick the folder for backups.

import { BACKUP_FOLDER } from "../../shared/backup/folder.ts";
import { BACKUP_LOCK, updateBackupState } from "../../shared/backup/state.ts";
import { keepFolder, readFolder } from "../../shared/folders.ts";
import { releasePicker, showPicker } from "../kit/index.ts";

/** Says whether one was picked. Must be called straight from a click. */
export async function pickFolder(): Promise<boolean> {
  // Read later, it would share the picker's permission if the same folder is picked again.
  const previous = await readFolder(BACKUP_FOLDER);
  const folder = await showPicker();
  if (!folder) return false;
  const isSame = await previous?.isSameEntry(folder).catch(() => false);
  const fresh = isSame ? {} : { written: [], lastGoodAt: undefined, leftover: undefined };
  await navigator.locks.request(BACKUP_LOCK, async () => {
    await updateBackupState({ ...fresh, provenAt: undefined });
    await keepFolder(BACKUP_FOLDER, folder);
    const { name } = folder;
    releasePicker();
    await updateBackupState({ folder: name, suggested: true });
  });
  return true;
}
