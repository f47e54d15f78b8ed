// Settings → Retention: the age limit, and the link to the browser's history.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { configure, useRequest } from "../hooks/index.ts";
import { FormDialog, plural, Select, SettingRow, SettingsSection, Toggle } from "../kit/index.ts";

const AGE_LIMITS_DAYS = [30, 90, 180, 365, 730, 1825];

function nameOf(days: number | null): string {
  if (days === null) return t("privacyNoLimit");
  return days % 365 === 0 ? plural("privacyYears", days / 365) : plural("privacyDays", days);
}

function AgeLimit({ inForce }: { inForce: number | null }): VNode {
  const [proposed, setProposed] = useState<{ days: number; tooOld: number }>();
  const limits = [...new Set([null, ...AGE_LIMITS_DAYS, inForce])];

  async function choose(days: number | null): Promise<void> {
    const tooOld = days === null ? 0 : await request("countTooOld", { days });
    if (days !== null && tooOld > 0) setProposed({ days, tooOld });
    else await configure({ maxAgeDays: days });
  }

  return (
    <SettingRow label={t("privacyAgeLimit")} hint={t("privacyAgeLimitHint")}>
      <Select
        label={t("privacyAgeLimit")}
        value={proposed?.days ?? inForce}
        options={limits.map((value) => ({ value, label: nameOf(value) }))}
        onChange={choose}
      />
      {proposed && (
        <FormDialog
          title={t("privacyAgeLimitAsk", nameOf(proposed.days))}
          submitLabel={plural("privacyMoveToTrash", proposed.tooOld)}
          onSubmit={() => configure({ maxAgeDays: proposed.days })}
          onClose={() => setProposed(undefined)}
        >
          <p>{plural("privacyTooOld", proposed.tooOld)}</p>
        </FormDialog>
      )}
    </SettingRow>
  );
}

function TrashRow(): VNode {
  const trashed = useRequest("status", {}).value?.trashed;
  const hint = trashed ? plural("privacyTrashHolds", trashed) : t("privacyTrashHoldsNothing");
  return (
    <SettingRow label={t("trashTitle")} hint={trashed !== undefined && hint}>
      <a class="button" data-variant="default" href="#trash">
        {t("trashOpen")}
      </a>
    </SettingRow>
  );
}

export function RetentionSettings({ settings }: { settings: Settings }): VNode {
  return (
    <SettingsSection title={t("privacyRetention")} description={t("privacyRetentionHint")}>
      <Toggle
        label={t("privacyFollowDeletions")}
        hint={t("privacyFollowDeletionsHint")}
        checked={settings.followDeletions}
        onChange={(followDeletions) => configure({ followDeletions })}
      />
      <AgeLimit inForce={settings.maxAgeDays} />
      <TrashRow />
    </SettingsSection>
  );
}
