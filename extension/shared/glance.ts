import type { RecentItems } from "../generated/protocol.ts";

function settled<T>(request: IDBRequest<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => resolve(undefined);
  });
}

/** The newest items as the engine last listed them, read without starting it. */
export async function readGlance(): Promise<RecentItems | null> {
  const opening = indexedDB.open("retrace");
  // Only the engine may create the database.
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const database = await settled(opening);
  if (!database) return null;
  try {
    const bytes = await settled<Uint8Array>(
      database.transaction("meta").objectStore("meta").get("glance"),
    );
    return bytes ? JSON.parse(new TextDecoder().decode(bytes)) : null;
  } finally {
    database.close();
  }
}
