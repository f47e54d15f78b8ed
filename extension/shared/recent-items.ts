// Reads the newest items straight from the archive, for a popup that must not wait for the engine.

import type { RecentItems } from "../generated/protocol.ts";

/** The name under which the first release stored them. */
const RECENT_KEY = "glance";

function settled<T>(request: IDBRequest<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => resolve(undefined);
  });
}

/** The newest items as the engine last listed them, read without starting it. */
export async function readRecentItems(): Promise<RecentItems | null> {
  const opening = indexedDB.open("retrace");
  // Only the engine may create the database.
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const database = await settled(opening);
  if (!database) return null;
  try {
    const bytes = await settled<Uint8Array>(
      database.transaction("meta").objectStore("meta").get(RECENT_KEY),
    );
    return bytes ? JSON.parse(new TextDecoder().decode(bytes)) : null;
  } finally {
    database.close();
  }
}
