// The picked folder, as a place for the engine's sync.

import type { SyncFolder, SyncFolders } from "../generated/engine/engine.js";
import type { CodedError } from "../generated/protocol.ts";
import { type Folder, ifMissing, usableFolder, writeFile } from "../shared/folders.ts";
import { PROGRAM_FOLDER } from "../shared/program-job.ts";
import { programFolder } from "./program-folder.ts";

const FAILURES: Record<string, CodedError> = {
  NotAllowedError: {
    code: "forbidden",
    message: "The browser has withdrawn Retrace’s access to the folder.",
  },
  NotFoundError: { code: "sync", message: "The folder has been moved, deleted or unplugged." },
  QuotaExceededError: { code: "sync", message: "The folder’s disk is full." },
};

async function list(folder: Folder): Promise<[string, number][]> {
  const files: [string, number][] = [];
  for await (const entry of folder.values()) {
    if (entry.kind !== "file" || !entry.name.endsWith(".age")) continue;
    const file = await entry.getFile().catch(ifMissing);
    if (file) files.push([file.name, file.size]);
  }
  return files;
}

async function get(folder: Folder, name: string): Promise<Uint8Array | undefined> {
  const file = folder.getFileHandle(name).then((handle) => handle.getFile());
  return file.then((found) => found.arrayBuffer()).then((all) => new Uint8Array(all), ifMissing);
}

function open(id: string): SyncFolder {
  if (id === PROGRAM_FOLDER) return programFolder;
  const using = <T>(work: (folder: Folder) => Promise<T>): Promise<T> =>
    usableFolder(id)
      .then(work)
      .catch(({ name, message }: Error) => {
        throw FAILURES[name] ?? { code: "sync", message: `The folder cannot be used: ${message}` };
      });
  return {
    list: () => using(list),
    get: (name) => using((folder) => get(folder, name)),
    put: (name, bytes) => using(async (folder) => void (await writeFile(folder, name, [bytes]))),
    remove: (name) => using((folder) => folder.removeEntry(name).catch(ifMissing)),
  };
}

export const syncFolders: SyncFolders = { open };
