// The folder that scheduled backups go into. Only IndexedDB can keep its handle.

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
  const store = database.transaction(STORE, "readwrite").objectStore(STORE);
  return outcomeOf(use(store)).finally(() => database.close());
}

export function readFolder(): Promise<Folder | undefined> {
  return withStore((store) => store.get(STORE));
}

export async function keepFolder(folder: Folder): Promise<void> {
  await withStore((store) => store.put(folder, STORE));
}
