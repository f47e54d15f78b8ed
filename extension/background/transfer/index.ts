// What imports and backups need from the browser: storing restored settings, and the schedule.

import { readBackupState, updateBackupState } from "../../shared/backup/state.ts";
import { engine } from "../engine.ts";
import { configure } from "../settings.ts";
import { onStart } from "../start.ts";
import { BACKUP_ALARM, backUpIfDue, recover } from "./schedule.ts";

const IMPORT_ALARM = "import";

export async function followImport(): Promise<void> {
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

void recover();
void onStart(setUp);

chrome.permissions.onRemoved.addListener(({ permissions }) => {
  if (permissions?.includes("downloads")) void backUpIfDue();
});
chrome.alarms.onAlarm.addListener(({ name }) => {
  if (name === IMPORT_ALARM) void followImport();
  if (name === BACKUP_ALARM) void backUpIfDue();
});
