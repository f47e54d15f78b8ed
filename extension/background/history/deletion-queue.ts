// Keeps deletions until the engine has taken them. What goes to disk is times, never an address.

import type { Deletion } from "../../generated/protocol.ts";
import { TaskQueue } from "../task-queue.ts";

type Kept = { historyDeletions?: Deletion[] };

const changes = new TaskQueue();

async function read(): Promise<Deletion[]> {
  const [onDisk, inMemory] = await Promise.all([
    chrome.storage.local.get<Kept>("historyDeletions"),
    chrome.storage.session.get<Kept>("historyDeletions"),
  ]);
  return inMemory.historyDeletions ?? onDisk.historyDeletions ?? [];
}

async function write(deletions: Deletion[]): Promise<void> {
  const { local, session } = chrome.storage;
  if (deletions.length === 0) {
    await Promise.all([local, session].map((area) => area.remove("historyDeletions")));
    return;
  }
  const nameless = deletions.map((deletion) => ({ ...deletion, urls: [] }));
  await Promise.all([
    // On a full disk they are still held in memory.
    local.set({ historyDeletions: nameless }).catch(() => {}),
    session
      .set({ historyDeletions: deletions })
      .catch(() => session.set({ historyDeletions: nameless })),
  ]);
}

function change(edit: (waiting: Deletion[]) => Deletion[] | Promise<Deletion[]>): Promise<void> {
  return changes.run(async () => write(await edit(await read())));
}

/** Oldest first. */
export async function waitingDeletions(): Promise<Deletion[]> {
  await changes.drained();
  return read();
}

export function addDeletion(deletion: Promise<Deletion>): Promise<void> {
  return change(async (waiting) => [...waiting, await deletion]);
}

export function dropOldest(count: number): Promise<void> {
  return change((waiting) => waiting.slice(count));
}
