// Backups into a folder that the user picked.

import type { WrittenBackup } from "../../generated/protocol.ts";
import { type Folder, ifMissing, usableFolder, writeFile } from "../folders.ts";
import type { Destination } from "./destination.ts";

export const BACKUP_FOLDER = "folder";

async function find(
  folder: Folder,
  backup: WrittenBackup | string,
): Promise<WrittenBackup | undefined> {
  const name = typeof backup === "string" ? backup : backup.name;
  const file = await (await folder.getFileHandle(name).catch(ifMissing))?.getFile();
  if (!file) return undefined;
  if (typeof backup === "string") return { name, time: file.lastModified, bytes: file.size };
  // One of another size is damaged or has been replaced: it can neither be counted on nor removed.
  return file.size === backup.bytes ? backup : undefined;
}

export async function openFolder(): Promise<Destination> {
  const folder = await usableFolder(BACKUP_FOLDER);
  return {
    write: (name, chunks) => writeFile(folder, name, chunks),
    find: (backup) => find(folder, backup),
    remove: (name) => folder.removeEntry(name).catch(ifMissing),
  };
}
