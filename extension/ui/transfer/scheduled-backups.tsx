// Sets up scheduled backups step by step, and shows how they are going.

import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { BackupSettings, Settings } from "../../generated/protocol.ts";
import { usesDownloads } from "../../shared/backup/destination.ts";
import { DOWNLOADS, SUBFOLDER } from "../../shared/backup/downloads.ts";
import { BACKUP_FOLDER } from "../../shared/backup/folder.ts";
import { type BackupState, updateBackupState } from "../../shared/backup/state.ts";
import { READ_WRITE, readFolder } from "../../shared/folders.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { configure } from "../hooks/index.ts";
import {
  Action,
  Banner,
  formatDateTime,
  preparePicker,
  Select,
  SettingRow,
  SettingsSection,
  SetUpStep,
} from "../kit/index.ts";
import { pickFolder } from "./pick-folder.ts";
import { useBackupState } from "./use-backup-state.ts";

const INTERVALS = [null, 1, 7, 30];

async function turnOn(backup: BackupSettings): Promise<void> {
  await configure({ backup: { ...backup, everyDays: backup.everyDays ?? 1 } });
  await request("backUpNow", {});
}

async function chooseFolder(backup: BackupSettings): Promise<void> {
  if (await pickFolder()) await turnOn(backup);
}

/** Must be called straight from a click, which the browser's permission prompt needs. */
async function askForAccess(): Promise<void> {
  const granted = usesDownloads()
    ? await chrome.permissions.request(DOWNLOADS)
    : (await (await readFolder(BACKUP_FOLDER))?.requestPermission(READ_WRITE)) === "granted";
  if (!granted) throw new Error(t("backupRefused"));
}

async function chooseDownloads(backup: BackupSettings): Promise<void> {
  await askForAccess();
  await updateBackupState({ folder: SUBFOLDER, suggested: true });
  await turnOn(backup);
}

async function allowAgain(): Promise<void> {
  await askForAccess();
  await request(usesDownloads() ? "backUpNow" : "proveBackups", {});
}

/** The step of set-up that is left, or the proof that none is. */
function NextStep({ lapsed, provenAt, failure }: BackupState): VNode | null {
  const step = (name: string, run: () => Promise<unknown>): VNode => (
    <SetUpStep name={name} run={run} />
  );
  if (usesDownloads()) return lapsed ? step("backupAllowDownloads", allowAgain) : null;
  if (lapsed) return step("backupAllow", allowAgain);
  if (!provenAt) return step("backupProve", () => request("proveBackups", {}));
  if (failure) return null;
  return <Banner tone="success">{t("backupProven", formatDateTime(provenAt))}</Banner>;
}

function Place({ backup, folder }: { backup: BackupSettings; folder?: string }): VNode {
  if (usesDownloads()) {
    return (
      <SettingRow label={t("backupFolder")} hint={t("backupInDownloads", SUBFOLDER)}>
        {!folder && (
          <Action icon="download" run={() => chooseDownloads(backup)}>
            {t("backupTurnOn")}
          </Action>
        )}
      </SettingRow>
    );
  }
  if (!window.showDirectoryPicker) {
    return <SettingRow label={t("backupFolder")} hint={t("backupNoPicker")} />;
  }
  return (
    <SettingRow label={t("backupFolder")} hint={folder ?? t("backupNoFolder")}>
      <Action icon="project" run={() => chooseFolder(backup)}>
        {t(folder ? "backupChangeFolder" : "backupChooseFolder")}
      </Action>
    </SettingRow>
  );
}

export function ScheduledBackups({ settings: { backup } }: { settings: Settings }): VNode {
  const state = useBackupState();
  useLayoutEffect(preparePicker, []);
  const { folder, lastGoodAt, failure, lapsed, writing } = state;
  const last = lastGoodAt ? t("backupLastGood", formatDateTime(lastGoodAt)) : t("backupNoneYet");
  const intervals = [...new Set([...INTERVALS, backup.everyDays])].map((value) => ({
    value,
    label: t(`backupEvery_${value}`) || t("backupEveryDays", String(value)),
  }));

  async function chooseInterval(everyDays: number | null): Promise<void> {
    await configure({ backup: { ...backup, everyDays } });
    // Backups that are off cannot be failing.
    if (!everyDays) await updateBackupState({ failure: undefined });
  }

  return (
    <div class="stack">
      <SettingsSection title={t("backupScheduled")} description={t("backupScheduledHint")}>
        <Place backup={backup} folder={folder} />
        {folder && (
          <SettingRow label={t("backupEvery")}>
            <Select
              label={t("backupEvery")}
              value={backup.everyDays}
              options={intervals}
              onChange={chooseInterval}
            />
          </SettingRow>
        )}
        {folder && (
          <SettingRow
            label={writing ? t("backupWriting") : last}
            hint={
              failure && !lapsed && <span class="import-problem">{t("backupFailed", failure)}</span>
            }
          >
            <Action run={() => askForAccess().then(() => request("backUpNow", {}))}>
              {t("backupNow")}
            </Action>
          </SettingRow>
        )}
      </SettingsSection>
      {folder && backup.everyDays && <NextStep {...state} />}
    </div>
  );
}
