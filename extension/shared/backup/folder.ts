// Backups into a folder that the user picked. Only IndexedDB can keep its handle.

import type { WrittenBackup } from "../../generated/protocol.ts";
import type { Chunks, Destination } from "./destination.ts";

const DATABASE = "retrace-backup-folder";
const STORE = "folder";

export const READ_WRITE = { mode: "readwrite" } as const;

/** Chromium's additions to the standard handle. */
export interface Folder extends FileSystemDirectoryHandle {
  queryPermission(access: typeof READ_WRITE): Promise<PermissionState>;
  requestPermission(access: typeof READ_WRITE): Promise<PermissionState>;
}

function outcomeOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function withStore<T>(use: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opening = indexedDB.open(DATABASE);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await outcomeOf(opening);
  const transaction = database.transaction(STORE, "readwrite");
  const request = use(transaction.objectStore(STORE));
  database.close();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export function readFolder(): Promise<Folder | undefined> {
  return withStore((store) => store.get(STORE));
}

export async function keepFolder(folder: Folder): Promise<void> {
  await withStore((store) => store.put(folder, STORE));
}

/** The browser shows the file's bytes only once it is closed, so none is ever seen half written. */
async function write(folder: Folder, name: string, chunks: Chunks): Promise<number> {
  const handle = await folder.getFileHandle(name, { create: true });
  const file = await handle.createWritable();
  try {
    for await (const bytes of chunks) await file.write(bytes);
    await file.close();
  } catch (error) {
    await file.abort().catch(() => {});
    throw error;
  }
  return (await handle.getFile()).size;
}

function ifMissing(error: DOMException): undefined {
  if (error.name !== "NotFoundError" && error.name !== "TypeMismatchError") throw error;
}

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
  const folder = await readFolder();
  if (!folder) throw new DOMException("", "NotFoundError");
  if ((await folder.queryPermission(READ_WRITE)) !== "granted") {
    throw new DOMException("", "NotAllowedError");
  }
  // Fails if the folder has gone.
  await folder.keys().next();
  return {
    write: (name, chunks) => write(folder, name, chunks),
    find: (backup) => find(folder, backup),
    remove: (name) => folder.removeEntry(name).catch(ifMissing),
  };
}
