// Backups into a folder inside Downloads, for Firefox, which has no folder picker.

import { t } from "../i18n.ts";
import type { Chunks, Destination } from "./destination.ts";

export const DOWNLOADS: chrome.permissions.Permissions = { permissions: ["downloads"] };
export const SUBFOLDER = "Retrace backups";

const POLL_MS = 200;

/** Asks again and again rather than listening, because each call keeps the background page awake. */
async function finished(id: number): Promise<void> {
  for (;;) {
    const [download] = await chrome.downloads.search({ id });
    if (download?.state === "complete") return;
    if (download?.error === "FILE_NO_SPACE") throw new DOMException("", "QuotaExceededError");
    if (download?.state !== "in_progress") throw new Error(t("backupDownloadFailed"));
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

async function save(name: string, parts: Blob[]): Promise<number> {
  const url = URL.createObjectURL(new Blob(parts, { type: "application/json" }));
  try {
    const filename = `${SUBFOLDER}/${name}`;
    const options = { url, filename, saveAs: false, conflictAction: "overwrite" } as const;
    const id = await chrome.downloads.download(options);
    await finished(id);
    return id;
  } finally {
    URL.revokeObjectURL(url);
  }
}

async function write(name: string, chunks: Chunks): Promise<number> {
  const parts: Blob[] = [];
  for await (const bytes of chunks) parts.push(new Blob([bytes]));
  await save(name, parts);
  return parts.reduce((sum, { size }) => sum + size, 0);
}

/**
 * Firefox removes a file only by its download's id, and after a restart it has forgotten the
 * download and gives the id to another. Saving over the file gives an id that is surely its own.
 */
async function remove(name: string): Promise<void> {
  await chrome.downloads.removeFile(await save(name, []));
  await chrome.downloads.erase({ query: [name] });
}

export async function openDownloads(): Promise<Destination> {
  if (!(await chrome.permissions.contains(DOWNLOADS))) {
    throw new DOMException("", "NotAllowedError");
  }
  // An extension cannot look into Downloads.
  const find: Destination["find"] = async (backup) =>
    typeof backup === "string" ? undefined : backup;
  return { write, find, remove };
}
