// The browser's side of sync: naming this device, waking the engine, and noting a lasting failure.

import type { StartSync, SyncKey, SyncStatus } from "../generated/protocol.ts";
import { onEngineEvent } from "../shared/events.ts";
import { originsOf } from "../shared/hosts.ts";
import { t } from "../shared/i18n.ts";
import { codedError, RequestError } from "../shared/messages.ts";
import { askProgram, carryJobs } from "../shared/program.ts";
import { PROGRAM_CHANNEL } from "../shared/program-job.ts";
import type { SyncState } from "../shared/sync-state.ts";
import { engine } from "./engine.ts";
import { tabsStayClosed, withTabsAside } from "./transfer/own-tabs.ts";

const ALARM = "sync";
/** A running engine syncs by itself. This only starts one that has ended for want of work. */
const WAKE_MINUTES = 30;
/** A laptop is often offline, which is no news until it has lasted this long. */
const PATIENCE_MS = 86_400_000;
const TABS_PATIENCE_MS = 20_000;
const SYSTEMS: Record<string, string> = {
  mac: "macOS",
  win: "Windows",
  cros: "ChromeOS",
  linux: "Linux",
  android: "Android",
};

async function note(status: SyncStatus | null): Promise<void> {
  if (!status) {
    await chrome.alarms.clear(ALARM);
    return chrome.storage.local.remove(["syncFailure", "syncFolderProven"]);
  }
  if (!(await chrome.alarms.get(ALARM))) {
    await chrome.alarms.create(ALARM, { periodInMinutes: WAKE_MINUTES });
  }
  const { problem, syncedAt } = status;
  const age = Date.now() - (syncedAt ?? Date.now());
  if (problem && (problem.code !== "sync" || age > PATIENCE_MS)) {
    await chrome.storage.local.set<SyncState>({ syncFailure: problem.message });
  } else if (!problem && syncedAt && age < WAKE_MINUTES * 60_000) {
    await chrome.storage.local.remove("syncFailure");
  }
}

/** Starts the engine, which then syncs if that is on. */
export async function wakeSync(): Promise<void> {
  await note(await engine("syncStatus", {}));
}

async function deviceName(): Promise<string> {
  const { os } = await chrome.runtime.getPlatformInfo();
  const browser = ["Firefox", "Edg"].find((name) => navigator.userAgent.includes(`${name}/`));
  return t("syncDeviceName", browser === "Edg" ? "Edge" : (browser ?? "Chrome"), SYSTEMS[os] ?? os);
}

/** A server that the browser will not let Retrace ask looks like one that is down. */
async function explain(error: unknown, { webdav }: StartSync): Promise<never> {
  const address = codedError(error).code === "sync" && webdav && URL.parse(webdav.url);
  if (address && !(await chrome.permissions.contains({ origins: originsOf(address) }))) {
    throw new RequestError("forbidden", t("syncNoPermission", address.hostname));
  }
  throw error;
}

export async function startSync(fields: StartSync): Promise<SyncKey> {
  const device = fields.device || (await deviceName());
  const key = await engine("startSync", { ...fields, device }).catch((error) =>
    explain(error, fields),
  );
  await wakeSync();
  return key;
}

/** Syncs with no tab open, which is when the browser withdraws access that was not given for good. */
export function proveSyncFolder(): Promise<undefined> {
  return withTabsAside(async () => {
    if (!(await tabsStayClosed(TABS_PATIENCE_MS))) {
      throw new RequestError("cancelled", t("backupTabOpen"));
    }
    const hasWorked = await engine("syncNow", {}).then(Boolean, () => false);
    const place = (await engine("syncStatus", {}))?.place;
    const syncFolderProven = hasWorked && place && "folder" in place ? place.folder : "";
    await chrome.storage.local.set<SyncState>({ syncFolderProven });
  }).then(() => undefined);
}

onEngineEvent(
  (event) => event.type === "sync" && !event.status?.progress && void note(event.status),
);
chrome.alarms.onAlarm.addListener(({ name }) => name === ALARM && void wakeSync());
// In Firefox this page owns the engine's worker.
if (!chrome.offscreen) carryJobs(PROGRAM_CHANNEL, askProgram);
