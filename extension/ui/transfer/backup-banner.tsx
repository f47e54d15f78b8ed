import type { VNode } from "preact";
import { updateBackupState } from "../../background/transfer/backup-state.ts";
import { t } from "../../shared/i18n.ts";
import { useSettings } from "../hooks/index.ts";
import { Banner, Button, DAY_MS } from "../kit/index.ts";
import { openApp } from "../search/open.ts";
import { useBackupState } from "./use-backup-state.ts";

const SUGGEST_AFTER_MS = 7 * DAY_MS;

/** Warns for as long as scheduled backups fail, and suggests backups once. */
export function BackupBanner(): VNode | null {
  const { failure, suggested, installedAt = Date.now() } = useBackupState();
  const settings = useSettings();
  const scheduled = Boolean(settings?.backup.everyDays);
  const settle = (): Promise<void> => updateBackupState({ suggested: true });
  const action = (label: string): VNode => (
    <Button small onClick={() => settle().then(() => openApp("#settings/backup"))}>
      {t(label)}
    </Button>
  );
  if (scheduled && failure) {
    return (
      <Banner tone="warning" actions={action("backupOpen")}>
        {t("backupFailed", failure)}
      </Banner>
    );
  }
  if (!settings || scheduled || suggested || Date.now() - installedAt < SUGGEST_AFTER_MS) {
    return null;
  }
  return (
    <Banner actions={action("backupSetUp")} onDismiss={settle}>
      {t("backupSuggestion")}
    </Banner>
  );
}
