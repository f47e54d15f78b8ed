// What imports and backups need from the browser: storing restored settings, and the schedule.

import { readBackupState, updateBackupState } from "../../shared/backup/state.ts";
import { engine } from "../engine.ts";
import { route } from "../router.ts";
import { configure } from "../settings.ts";
import { BACKUP_ALARM, backUpIfDue, backUpNow, proveBackups, recover } from "./schedule.ts";

declare module "../../shared/messages.ts" {
  interface BrowserApi {
    /** Puts a restored backup's settings in force, now or as soon as the import reaches them. */
    followImport: { fields: object; reply: undefined };
    /** Writes a backup into the chosen folder. The outcome is in the backup state. */
    backUpNow: { fields: object; reply: undefined };
    /** The same, while Retrace's tabs step aside. The page that asks is gone before the reply. */
    proveBackups: { fields: object; reply: undefined };
  }
}

const IMPORT_ALARM = "import";

async function followImport(): Promise<undefined> {
  const { settings, importing } = await engine("takeRestoredSettings", {});
  if (Object.keys(settings).length > 0) await configure(settings);
  // The import goes on after its tab has closed, and then only an alarm wakes this worker.
  if (importing) await chrome.alarms.create(IMPORT_ALARM, { periodInMinutes: 0.5 });
  else await chrome.alarms.clear(IMPORT_ALARM);
}

async function setUp(): Promise<void> {
  await chrome.alarms.create(BACKUP_ALARM, { delayInMinutes: 5, periodInMinutes: 60 });
  if (!(await readBackupState()).installedAt) await updateBackupState({ installedAt: Date.now() });
}

route("takeRestoredSettings", { from: [] });
route("followImport", { from: ["page"], handle: followImport });
route("outdatedBackups", { from: [] });
route("backUpNow", { from: ["page"], handle: backUpNow });
route("proveBackups", { from: ["page"], handle: proveBackups });

void recover();

chrome.runtime.onInstalled.addListener(setUp);
chrome.runtime.onStartup.addListener(setUp);
chrome.permissions.onRemoved.addListener(({ permissions }) => {
  if (permissions?.includes("downloads")) void backUpIfDue();
});
chrome.alarms.onAlarm.addListener(({ name }) => {
  if (name === IMPORT_ALARM) void followImport();
  if (name === BACKUP_ALARM) void backUpIfDue();
});
