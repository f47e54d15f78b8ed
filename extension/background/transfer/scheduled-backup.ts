// Writes backups into the user's folder, and removes the older ones that it wrote.

import type { StartedExport } from "../../generated/protocol.ts";
import { EngineLink } from "../../shared/engine-link.ts";
import { t } from "../../shared/i18n.ts";
import { codedError } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { engine } from "../engine.ts";
import { readBackupState, updateBackupState } from "./backup-state.ts";
import { type Folder, READ_WRITE, readFolder } from "./folder.ts";
import { pullExport } from "./pull-export.ts";

const KEPT_BACKUPS = 3;
const DAY_MS = 86_400_000;
const CONNECT_MS = 10_000;

let running: Promise<undefined> | undefined;
let link: EngineLink | null = null;

async function send(type: string, fields: object): ReturnType<EngineLink["post"]> {
  if (!link?.alive) link = await EngineLink.connect(CONNECT_MS);
  if (!link) throw new Error(t("backupInterrupted"));
  return link.post({ ...fields, type });
}

/** The browser shows the file's bytes only once it is closed, so none is ever seen half written. */
async function write(folder: Folder, name: string, started: StartedExport): Promise<void> {
  const file = await (await folder.getFileHandle(name, { create: true })).createWritable();
  try {
    for await (const { bytes } of pullExport(started, send)) {
      await file.write(bytes);
      // Only an extension API call keeps the service worker from being stopped as idle.
      await chrome.runtime.getPlatformInfo();
    }
    await file.close();
  } catch (error) {
    await file.abort().catch(() => {});
    throw error;
  }
}

/** The user may have moved or deleted them already. */
async function remove(folder: Folder, names: string[]): Promise<void> {
  await Promise.allSettled(names.map((name) => folder.removeEntry(name)));
}

async function attempt(): Promise<void> {
  const [folder, state, settings] = await Promise.all([
    readFolder(),
    readBackupState(),
    readSettings(),
  ]);
  if (!folder) throw new Error(t("backupFolderGone"));
  if ((await folder.queryPermission(READ_WRITE)) !== "granted") {
    throw new Error(t("backupNotAllowed"));
  }
  if (state.writing) await remove(folder, [state.writing]);
  // Backups of an erased archive would push out the good ones.
  if ((await engine("status", {})).items === 0) {
    return updateBackupState({ writing: undefined, failure: undefined });
  }
  const { vectors } = settings.backup;
  const started = await engine("startExport", { format: "backup", vectors });
  const name = started.name.replace(".json", `-${Date.now().toString(36)}.json`);
  await updateBackupState({ writing: name });
  try {
    await write(folder, name, started);
  } catch (error) {
    await remove(folder, [name]);
    throw error;
  }
  const written = [...(state.written ?? []), name];
  const outdated = written.splice(0, written.length - KEPT_BACKUPS);
  const lastGoodAt = Date.now();
  await updateBackupState({ written, lastGoodAt, writing: undefined, failure: undefined });
  await remove(folder, outdated);
}

function explain(error: unknown): string {
  const name = error instanceof DOMException && error.name;
  if (name === "NotFoundError") return t("backupFolderGone");
  if (name === "NotAllowedError") return t("backupNotAllowed");
  return name === "QuotaExceededError" ? t("backupDiskFull") : codedError(error).message;
}

/** Joins the backup that is running, if one is. */
export function backUp(): Promise<undefined> {
  running ??= attempt()
    .catch((error) => updateBackupState({ writing: undefined, failure: explain(error) }))
    .then(() => {
      running = undefined;
      return undefined;
    });
  return running;
}

export async function backUpIfDue(): Promise<void> {
  const [{ backup }, state] = await Promise.all([readSettings(), readBackupState()]);
  if (!backup.everyDays || running) return;
  if (state.writing) await updateBackupState({ failure: t("backupInterrupted") });
  const isDue = Math.abs(Date.now() - (state.lastGoodAt ?? 0)) >= backup.everyDays * DAY_MS;
  if (isDue || state.writing || state.failure) await backUp();
}
