// Settings → Terminal.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Program, Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useSyncStatus } from "../hooks/index.ts";
import { Action, Banner, CopyLine, SettingRow, SettingsSection, showError } from "../kit/index.ts";
import {
  connect,
  connectedProgram,
  disconnect,
  permit,
  syncsThroughProgram,
  wasConnecting,
} from "./connect.ts";

function Assistants({ assistants }: Program): VNode {
  return (
    <SettingsSection title={t("programAssistants")} description={t("programAssistantsHint")}>
      <div class="stack">
        <Banner tone="warning">{t("programVendor")}</Banner>
        {assistants.map(({ name, text }) => (
          <CopyLine key={name} label={name} text={text} />
        ))}
      </div>
    </SettingsSection>
  );
}

export function ProgramSettings({ settings }: { settings: Settings }): VNode | null {
  const status = useSyncStatus();
  const [program, setProgram] = useState<Program>();
  const look = (): Promise<void> => connectedProgram().then(setProgram, showError);
  const [failure, setFailure] = useState<string>();
  function pair(): Promise<void> {
    setFailure(undefined);
    return connect(settings).then(look, ({ message }: Error) => setFailure(message));
  }
  useEffect(() => void (wasConnecting() ? pair() : look()), []);
  if (status === undefined) return null;

  const isOwnPlace = status !== null && syncsThroughProgram(status);
  const connected = status && program;
  const command = status && !isOwnPlace ? "retrace connect --folder FOLDER" : "retrace connect";
  return (
    <>
      <SettingsSection title={t("programTitle")} description={t("programHint")}>
        {!connected && (
          <div class="stack">
            <CopyLine label={t("programFirst")} text={command} />
            {status && !isOwnPlace && <p class="muted">{t("programOtherFolder")}</p>}
          </div>
        )}
        <SettingRow
          label={t(connected ? "programConnected" : "programThen")}
          hint={t(connected ? "programConnectedHint" : "programThenHint")}
        >
          {isOwnPlace && <Action run={disconnect}>{t("programDisconnect")}</Action>}
          {!connected && (
            <Action variant="primary" run={() => permit().then(pair)}>
              {t("programConnect")}
            </Action>
          )}
        </SettingRow>
        {failure && (
          <p class="field-error" role="alert">
            {failure}
          </p>
        )}
      </SettingsSection>
      {connected && <Assistants {...connected} />}
    </>
  );
}
