import type { VNode } from "preact";
import { updateBackupState } from "../../background/transfer/backup-state.ts";
import {
  type Folder,
  keepFolder,
  READ_WRITE,
  readFolder,
} from "../../background/transfer/folder.ts";
import type { BackupSettings as Choices, Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { configure } from "../hooks/index.ts";
import {
  Button,
  formatDateTime,
  Progress,
  present,
  Select,
  SettingRow,
  SettingsSection,
  Toggle,
} from "../kit/index.ts";
import { ExportDialog, useDownload } from "./export-dialog.tsx";
import { RestoreBackup } from "./restore-backup.tsx";
import { useBackupState } from "./use-backup-state.ts";

declare global {
  /** Firefox has none. */
  var showDirectoryPicker: ((access: typeof READ_WRITE) => Promise<Folder>) | undefined;
}

const INTERVALS = [null, 1, 7, 30];

async function chooseFolder(backup: Choices): Promise<void> {
  const folder = await globalThis.showDirectoryPicker?.(READ_WRITE).catch((error: DOMException) => {
    if (error.name !== "AbortError") throw error;
  });
  if (!folder) return;
  const previous = await readFolder();
  const isSame = await previous?.isSameEntry(folder).catch(() => false);
  await keepFolder(folder);
  const fresh = isSame ? {} : { written: [], lastGoodAt: undefined };
  await updateBackupState({ ...fresh, folder: folder.name, suggested: true });
  await configure({ backup: { ...backup, everyDays: backup.everyDays ?? 1 } });
  await request("backUpNow", {});
}

/** Must be called straight from a click, which the browser's permission prompt needs. */
async function backUpNow(): Promise<void> {
  await (await readFolder())?.requestPermission(READ_WRITE);
  await request("backUpNow", {});
}

function Schedule({ backup }: { backup: Choices }): VNode {
  const { folder, lastGoodAt, failure, writing } = useBackupState();
  const last = lastGoodAt ? t("backupLastGood", formatDateTime(lastGoodAt)) : t("backupNoneYet");
  const intervals = [...new Set([...INTERVALS, backup.everyDays])].map((value) => ({
    value,
    label: t(`backupEvery_${value}`) || t("backupEveryDays", String(value)),
  }));
  return (
    <SettingsSection title={t("backupScheduled")} description={t("backupScheduledHint")}>
      <SettingRow label={t("backupFolder")} hint={folder ?? t("backupNoFolder")}>
        <Button icon="project" onClick={() => chooseFolder(backup)}>
          {t(folder ? "backupChangeFolder" : "backupChooseFolder")}
        </Button>
      </SettingRow>
      {folder && (
        <SettingRow label={t("backupEvery")}>
          <Select
            label={t("backupEvery")}
            value={backup.everyDays}
            options={intervals}
            onChange={(everyDays) => configure({ backup: { ...backup, everyDays } })}
          />
        </SettingRow>
      )}
      {folder && (
        <SettingRow
          label={writing ? t("backupWriting") : last}
          hint={failure && <span class="import-problem">{t("backupFailed", failure)}</span>}
        >
          <Button onClick={backUpNow}>{t("backupNow")}</Button>
        </SettingRow>
      )}
    </SettingsSection>
  );
}

export function BackupSettings({ settings: { backup } }: { settings: Settings }): VNode {
  const { progress, start } = useDownload();

  async function download(): Promise<void> {
    await start({ format: "backup", vectors: backup.vectors });
    await updateBackupState({ suggested: true });
  }

  return (
    <>
      <SettingsSection title={t("backupTitle")} description={t("backupHint")}>
        <div class="stack">
          <SettingRow label={t("backupFile")} hint={t("backupFileHint")}>
            <Button icon="download" busy={progress !== undefined} onClick={download}>
              {t("backupDownload")}
            </Button>
          </SettingRow>
          {progress !== undefined && <Progress label={t("backupDownload")} value={progress} />}
        </div>
        <Toggle
          label={t("backupVectors")}
          hint={t("backupVectorsHint")}
          checked={backup.vectors}
          onChange={(vectors) => configure({ backup: { ...backup, vectors } })}
        />
        <SettingRow label={t("backupRestore")} hint={t("backupRestoreHint")}>
          <RestoreBackup small={false} />
        </SettingRow>
      </SettingsSection>
      {globalThis.showDirectoryPicker && <Schedule backup={backup} />}
      <SettingsSection title={t("exportSubmit")}>
        <SettingRow label={t("exportEverything")} hint={t("exportEverythingHint")}>
          <Button icon="upload" onClick={() => present((end) => <ExportDialog onClose={end} />)}>
            {t("exportOpen")}
          </Button>
        </SettingRow>
      </SettingsSection>
    </>
  );
}
