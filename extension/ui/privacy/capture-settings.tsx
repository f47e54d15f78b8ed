// The settings that say when pages are saved.

import type { VNode } from "preact";
import type { CaptureMode, Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { configure } from "../hooks/index.ts";
import { Select, SettingRow, SettingsSection } from "../kit/index.ts";
import { PauseButton, pauseEnd } from "./pause.tsx";

const MODES: CaptureMode[] = ["automatic", "allowList", "manual"];

export function CaptureSettings({ settings }: { settings: Settings }): VNode {
  const mode = settings.captureMode;
  const modeHint = (
    <>
      {t(`privacyModeHint_${mode}`)}{" "}
      {mode !== "manual" && <a href="#settings/rules">{t("privacyEditRules")}</a>}
    </>
  );
  const paused = pauseEnd(settings);
  return (
    <SettingsSection title={t("privacyWhen")}>
      <SettingRow label={t("privacyMode")} hint={modeHint}>
        <Select
          label={t("privacyMode")}
          value={mode}
          options={MODES.map((value) => ({ value, label: t(`privacyMode_${value}`) }))}
          onChange={(captureMode) => configure({ captureMode })}
        />
      </SettingRow>
      <SettingRow
        label={t(paused ? "privacyPaused" : "privacyBreak")}
        hint={paused ?? t("privacyBreakHint")}
      >
        <PauseButton settings={settings} />
      </SettingRow>
    </SettingsSection>
  );
}
