// Settings → Providers.

import type { VNode } from "preact";
import type { KeepLog, ModelChoice, Providers } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useRequest, useSettings } from "../hooks/index.ts";
import {
  Button,
  ErrorState,
  Loading,
  present,
  Select,
  SettingRow,
  SettingsSection,
  Toggle,
} from "../kit/index.ts";
import { DepthSelect } from "./deep-search.tsx";
import { configureAssist } from "./hooks.ts";
import { ProviderDialog, type Purpose, recipientOf } from "./provider-dialog.tsx";

const KEEP_LOG: KeepLog[] = ["day", "week", "month", "untilCleared"];

export function ProviderSettings(): VNode {
  const assist = useSettings()?.assist;
  const { value: providers, error, reload } = useRequest("providers", {});
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!assist || !providers) return <Loading />;
  const removeKey = (server: string): Promise<void> =>
    request("removeKey", { server }).then(reload);
  return (
    <>
      <SettingsSection title={t("assistProviders")} description={t("assistProvidersAbout")}>
        <ModelRow purpose="chat" choice={assist.chat} {...{ providers, reload }} />
        <ModelRow purpose="embedding" choice={assist.embedding} {...{ providers, reload }} />
      </SettingsSection>
      {providers.keyed.length > 0 && (
        <SettingsSection title={t("assistKeys")} description={t("assistKeysAbout")}>
          {providers.keyed.map((origin) => (
            <SettingRow key={origin} label={new URL(origin).host}>
              <Button icon="trash" onClick={() => removeKey(origin)}>
                {t("assistRemoveKey")}
              </Button>
            </SettingRow>
          ))}
          <Toggle
            label={t("assistSyncKeys")}
            hint={t("assistSyncKeysHint")}
            checked={assist.syncKeys}
            onChange={(sync) => request("syncKeys", { sync })}
          />
        </SettingsSection>
      )}
      <SettingsSection title={t("assistAskSettings")}>
        {assist.chat && (
          <SettingRow label={t("assistDepth")} hint={t("assistDepthHint")}>
            <DepthSelect />
          </SettingRow>
        )}
        <SettingRow label={t("assistKeepLog")} hint={t("assistKeepLogHint")}>
          <Select
            label={t("assistKeepLog")}
            value={assist.keepLog}
            options={KEEP_LOG.map((value) => ({ value, label: t(`assistKeepLog_${value}`) }))}
            onChange={(keepLog) => configureAssist({ keepLog })}
          />
        </SettingRow>
      </SettingsSection>
    </>
  );
}

interface RowProps {
  purpose: Purpose;
  choice: ModelChoice | null;
  providers: Providers;
  reload: () => void;
}

function ModelRow({ purpose, choice, providers, reload }: RowProps): VNode {
  const edit = (): void =>
    present((close) => (
      <ProviderDialog
        {...{ purpose, providers }}
        current={choice}
        onClose={() => {
          close();
          reload();
        }}
      />
    ));
  const hint =
    choice?.provider === "builtIn"
      ? t("assistOnBuiltIn")
      : choice
        ? t(`assistOn_${purpose}`, choice.model, recipientOf(choice, providers))
        : t(`assistOff_${purpose}`);
  return (
    <SettingRow label={t(`assistPurpose_${purpose}`)} hint={hint}>
      {choice && (
        <Button onClick={() => configureAssist({ [purpose]: null })}>{t("assistTurnOff")}</Button>
      )}
      <Button onClick={edit}>{t(choice ? "assistChange" : "assistSetUp")}</Button>
    </SettingRow>
  );
}
