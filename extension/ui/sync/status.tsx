// How sync is going, and what it needs of the person.

import type { VNode } from "preact";
import type { SyncStatus } from "../../generated/protocol.ts";
import { READ_WRITE, readFolder } from "../../shared/folders.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { PROGRAM_FOLDER } from "../../shared/program-job.ts";
import { useSyncState } from "../hooks/index.ts";
import { Action, formatDateTime, Progress, plural, SettingRow, SetUpStep } from "../kit/index.ts";

export function LastSync({ status }: { status: SyncStatus }): VNode {
  const { progress, syncedAt, problem, unreadable } = status;
  const last = syncedAt ? t("syncLast", formatDateTime(syncedAt)) : t("syncNotYet");
  const label = progress ? t(`syncStage_${progress.stage}`) : last;
  const hint = problem ? (
    <span class="field-error">{t("syncFailed", problem.message)}</span>
  ) : (
    unreadable > 0 && plural("syncUnreadable", unreadable)
  );
  // A failure is shown in the row.
  const syncNow = (): Promise<unknown> => request("syncNow", {}).catch(() => {});
  return (
    <div class="stack">
      <SettingRow label={label} hint={hint}>
        <Action icon="refresh" run={syncNow}>
          {t("syncNow")}
        </Action>
      </SettingRow>
      {progress && progress.done > 0 && <Progress label={label} value={progress.done} />}
    </div>
  );
}

/** Must be called straight from a click, which the browser's permission prompt needs. */
async function allowAgain(id: string): Promise<void> {
  const access = await (await readFolder(id))?.requestPermission(READ_WRITE);
  if (access !== "granted") throw new Error(t("backupRefused"));
  await request("proveSyncFolder", {});
}

/** The browser offers lasting access to a folder only once it has withdrawn the first. */
export function FolderStep({ status: { place, problem } }: { status: SyncStatus }): VNode | null {
  const { syncFolderProven } = useSyncState();
  if (!("folder" in place) || place.folder === PROGRAM_FOLDER) return null;
  const hasLapsed = problem?.code === "forbidden";
  if (!hasLapsed && syncFolderProven === place.folder) return null;
  const name = hasLapsed ? "syncAllow" : "syncProve";
  const run = (): Promise<unknown> =>
    hasLapsed ? allowAgain(place.folder) : request("proveSyncFolder", {});
  return <SetUpStep name={name} run={run} />;
}
