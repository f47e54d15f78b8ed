// The folders that the user has picked. Only IndexedDB can keep their handles.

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

export function readFolder(key: string): Promise<Folder | undefined> {
  return withStore((store) => store.get(key));
}

export async function keepFolder(key: string, folder: Folder): Promise<void> {
  await withStore((store) => store.put(folder, key));
}

/** Fails with a `NotFoundError` if it has gone, and a `NotAllowedError` if its permission has. */
export async function usableFolder(key: string): Promise<Folder> {
  const folder = await readFolder(key);
  if (!folder) throw new DOMException("", "NotFoundError");
  if ((await folder.queryPermission(READ_WRITE)) !== "granted") {
    throw new DOMException("", "NotAllowedError");
  }
  await folder.keys().next();
  return folder;
}

/** The browser shows the file's bytes only once it is closed, so none is ever seen half written. */
export async function writeFile(
  folder: Folder,
  name: string,
  chunks: AsyncIterable<BufferSource> | BufferSource[],
): Promise<number> {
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

export function ifMissing(error: DOMException): undefined {
  if (error.name !== "NotFoundError" && error.name !== "TypeMismatchError") throw error;
}
