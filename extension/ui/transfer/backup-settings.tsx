// Settings → Backup.

import type { VNode } from "preact";
import type { Settings } from "../../generated/protocol.ts";
import { updateBackupState } from "../../shared/backup/state.ts";
import { t } from "../../shared/i18n.ts";
import { configure, useRequest } from "../hooks/index.ts";
import { Button, Progress, present, SettingRow, SettingsSection, Toggle } from "../kit/index.ts";
import { ExportDialog, useDownload } from "./export-dialog.tsx";
import { RestoreBackup } from "./restore-backup.tsx";
import { ScheduledBackups } from "./scheduled-backups.tsx";

export function BackupSettings({ settings }: { settings: Settings }): VNode {
  const { backup } = settings;
  const { progress, start } = useDownload();
  const hasKey = Boolean(useRequest("recoveryKey", {}).value);

  async function download(): Promise<void> {
    await start({ format: "backup", vectors: backup.vectors });
    await updateBackupState({ suggested: true });
  }

  return (
    <>
      <ScheduledBackups settings={settings} />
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
        <Toggle
          label={t("backupEncrypted")}
          hint={t(hasKey ? "backupEncryptedHint" : "backupEncryptedNeedsKey")}
          checked={backup.encrypted}
          disabled={!hasKey && !backup.encrypted}
          onChange={(encrypted) => configure({ backup: { ...backup, encrypted } })}
        />
        <SettingRow label={t("backupRestore")} hint={t("backupRestoreHint")}>
          <RestoreBackup small={false} />
        </SettingRow>
      </SettingsSection>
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
