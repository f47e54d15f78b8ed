// The switches for the three sources and for search by meaning.

import type { VNode } from "preact";
import type { Languages, Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { RequestError } from "../../shared/messages.ts";
import { ALL_SITES } from "../../shared/settings.ts";
import { configure } from "../hooks/index.ts";
import { Select, SettingRow, SettingsSection, Toggle } from "../kit/index.ts";

const SOURCES = ["pages", "chats", "history"] as const;
const LANGUAGES: Languages[] = ["auto", "english", "all"];

export type Sources = Pick<Settings, (typeof SOURCES)[number]>;

/** Must be called straight from a click, which the browser's permission prompt needs. */
export async function chooseSources(chosen: Partial<Sources>): Promise<void> {
  if (chosen.pages && !(await chrome.permissions.request(ALL_SITES))) {
    throw new RequestError("forbidden", t("settingsPagesRefused"));
  }
  await configure(chosen);
}

interface SourceTogglesProps {
  sources: Sources;
  onChange: (changes: Partial<Sources>) => void;
}

export function SourceToggles({ sources, onChange }: SourceTogglesProps): VNode {
  return (
    <>
      {SOURCES.map((source) => (
        <Toggle
          key={source}
          label={t(`settingsSource_${source}`)}
          hint={t(`settingsSourceHint_${source}`)}
          checked={sources[source]}
          onChange={(on) => onChange({ [source]: on })}
        />
      ))}
    </>
  );
}

export function SourceSettings({ settings }: { settings: Settings }): VNode {
  return (
    <SettingsSection title={t("settingsKept")} description={t("settingsKeptHint")}>
      <SourceToggles sources={settings} onChange={chooseSources} />
    </SettingsSection>
  );
}

export function MeaningSettings({ settings }: { settings: Settings }): VNode {
  return (
    <SettingsSection title={t("settingsMeaning")}>
      <Toggle
        label={t("settingsLearn")}
        hint={t("settingsLearnHint")}
        checked={!settings.embeddingPaused}
        onChange={(on) => configure({ embeddingPaused: !on })}
      />
      <SettingRow
        label={t("settingsLanguages")}
        hint={t(`settingsLanguagesHint_${settings.languages}`)}
      >
        <Select
          label={t("settingsLanguages")}
          value={settings.languages}
          options={LANGUAGES.map((value) => ({ value, label: t(`settingsLanguages_${value}`) }))}
          onChange={(languages) => configure({ languages })}
        />
      </SettingRow>
    </SettingsSection>
  );
}
