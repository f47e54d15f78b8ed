// The banner about backups that every surface shows.

import type { VNode } from "preact";
import { isUnproven, updateBackupState } from "../../shared/backup/state.ts";
import { t } from "../../shared/i18n.ts";
import { useRoute } from "../app/use-route.ts";
import { useSettings } from "../hooks/index.ts";
import { Banner, Button, DAY_MS } from "../kit/index.ts";
import { openApp } from "../search/open.ts";
import { useBackupState } from "./use-backup-state.ts";

const SUGGEST_AFTER_MS = 7 * DAY_MS;

/** Warns for as long as scheduled backups fail or are half set up, and suggests them until told. */
export function BackupBanner(): VNode | null {
  const state = useBackupState();
  const { failure, lapsed, suggested, installedAt = Date.now() } = state;
  const settings = useSettings();
  const [{ screen, argument }] = useRoute();
  if (!settings) return null;
  // That screen says the same, beside the controls.
  const isThere = screen === "settings" && argument === "backup";
  const action = (label: string): VNode => (
    <Button small onClick={() => openApp("#settings/backup")}>
      {t(label)}
    </Button>
  );
  if (settings.backup.everyDays) {
    if (isThere || !(failure || isUnproven(state))) return null;
    return (
      <Banner tone="warning" actions={action(failure ? "backupOpen" : "backupFinish")}>
        {failure ? t(lapsed ? "backupStopped" : "backupFailed", failure) : t("backupUnfinished")}
      </Banner>
    );
  }
  if (suggested || Date.now() - installedAt < SUGGEST_AFTER_MS) return null;
  const decline = (): Promise<void> => updateBackupState({ suggested: true });
  return (
    <Banner actions={!isThere && action("backupSetUp")} onDismiss={decline}>
      {t("backupSuggestion")}
    </Banner>
  );
}
