// Writes one backup, records it, and removes the earlier ones that the engine says are outdated.

import type { StartedExport, WrittenBackup } from "../../generated/protocol.ts";
import type { Chunks, Destination } from "../../shared/backup/destination.ts";
import { readBackupState, updateBackupState } from "../../shared/backup/state.ts";
import { pullExport } from "../../shared/pull-export.ts";
import { readSettings } from "../../shared/settings.ts";
import { engine, link } from "../engine.ts";

async function* chunksOf(started: StartedExport): Chunks {
  const chunks = pullExport(started, (type, fields) => link.post({ ...fields, type }));
  for await (const { bytes } of chunks) {
    yield bytes;
    // Only an extension API call keeps the service worker from being stopped as idle.
    await chrome.runtime.getPlatformInfo();
  }
}

async function removeLeftover(destination: Destination): Promise<void> {
  const { leftover } = await readBackupState();
  if (!leftover) return;
  await destination.remove(leftover);
  await updateBackupState({ leftover: undefined });
}

/** Only files that are still there count, so a large one that has gone excuses no removal. */
async function rotate(destination: Destination): Promise<void> {
  const { written = [] } = await readBackupState();
  const found = await Promise.all(written.map((backup) => destination.find(backup)));
  let backups = found.filter((backup) => backup !== undefined);
  for (const name of await engine("outdatedBackups", { backups })) {
    await destination.remove(name).then(
      () => {
        backups = backups.filter((backup) => backup.name !== name);
      },
      // It may be open in another program. It stays listed, so the next backup tries again.
      () => {},
    );
  }
  await updateBackupState({ written: backups });
}

export async function writeBackup(destination: Destination, evenIfEmpty: boolean): Promise<void> {
  await removeLeftover(destination).catch(() => {});
  const { vectors } = (await readSettings()).backup;
  const started = await engine("startExport", { format: "backup", vectors });
  const { id, items } = started;
  if (items === 0 && !evenIfEmpty) return void (await engine("cancelExport", { id }));

  const time = Date.now();
  const name = started.name.replace(".json", `-${time.toString(36)}.json`);
  await updateBackupState({ writing: name });
  try {
    const bytes = await destination.write(name, chunksOf(started));
    const backup: WrittenBackup = { name, time, bytes, items };
    const written = [...((await readBackupState()).written ?? []), backup];
    await updateBackupState({ written, lastGoodAt: Date.now(), writing: undefined });
  } catch (error) {
    await updateBackupState({ writing: undefined, leftover: name });
    await removeLeftover(destination).catch(() => {});
    throw error;
  }
  // The backup is good even if tidying up fails.
  await rotate(destination).catch(console.error);
}
