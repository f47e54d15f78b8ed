// The settings screen and its sections.

import type { ComponentType, VNode } from "preact";
import type { Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { ProviderSettings } from "../assist/index.tsx";
import { WebSearchSettings } from "../beside/settings.tsx";
import {
  CaptureSettings,
  RetentionSettings,
  RulesSettings,
  StorageSettings,
} from "../privacy/index.tsx";
import { ProgramSettings } from "../program/program-settings.tsx";
import { SyncSettings } from "../sync/index.ts";
import { BackupSettings } from "../transfer/index.tsx";
import { ChatSiteSettings } from "./chat-sites.tsx";
import { ShortcutSettings } from "./shortcuts.tsx";
import { MeaningSettings, SourceSettings } from "./sources.tsx";

const SECTIONS = new Map<string, ComponentType<{ settings: Settings }>[]>([
  [
    "sources",
    [SourceSettings, ChatSiteSettings, CaptureSettings, MeaningSettings, WebSearchSettings],
  ],
  ["rules", [RulesSettings]],
  ["shortcuts", [ShortcutSettings]],
  ["providers", [ProviderSettings]],
  ["retention", [RetentionSettings]],
  ["sync", [SyncSettings]],
  ["terminal", [ProgramSettings]],
  ["backup", [BackupSettings]],
  ["storage", [StorageSettings]],
]);

export function SettingsScreen(props: { section?: string; settings: Settings }): VNode {
  const current = props.section && SECTIONS.has(props.section) ? props.section : "sources";
  return (
    <>
      <div class="stack">
        <h1>{t("settingsTitle")}</h1>
        <nav class="tabs" aria-label={t("settingsTitle")}>
          {[...SECTIONS.keys()].map((name) => (
            <a key={name} href={`#settings/${name}`} aria-current={name === current}>
              {t(`settingsSection_${name}`)}
            </a>
          ))}
        </nav>
      </div>
      {SECTIONS.get(current)?.map((Part, index) => (
        <Part key={`${current} ${index}`} settings={props.settings} />
      ))}
    </>
  );
}
