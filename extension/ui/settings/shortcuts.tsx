// Settings → Shortcuts.

import type { VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { Button, IS_MAC, SettingRow, SettingsSection, withPrimary } from "../kit/index.ts";
import { openBrowserShortcuts, useCommands } from "./commands.ts";
import { OverlayKey, spell } from "./overlay-key.tsx";

const LIST_KEYS: [string, string[]][] = [
  ["Move", ["↑", "↓"]],
  ["Open", ["↵"]],
  ["Reader", [withPrimary("↵")]],
  ["Deeper", ["⇧↵"]],
  ["Actions", [withPrimary("K")]],
  ["Undo", [withPrimary("Z")]],
  ["Select", ["⇧↑", "⇧↓"]],
  ["Clear", ["Esc"]],
  ["Focus", ["/"]],
  ["Paste", [IS_MAC ? "⌥↵" : "Alt+↵"]],
];

function Key({ text }: { text: string | undefined }): VNode {
  return text ? <kbd>{text}</kbd> : <span class="muted">{t("settingsNoKey")}</span>;
}

export function ShortcutSettings(): VNode {
  const commands = useCommands();
  const change = (
    <Button small icon="external" onClick={openBrowserShortcuts}>
      {t("settingsChangeInBrowser")}
    </Button>
  );
  return (
    <>
      <SettingsSection title={t("settingsOpening")} description={t("settingsOpeningHint")}>
        <SettingRow label={t("settingsPopupKey")}>
          {commands && <Key text={commands.popup} />}
          {change}
        </SettingRow>
        <SettingRow
          label={t("settingsPanelKey")}
          hint={t(
            "settingsPanelKeyHint",
            spell({ code: "L", primary: true, shift: true, alt: false }),
          )}
        >
          {commands && <Key text={commands.panel} />}
          {change}
        </SettingRow>
        <OverlayKey />
        <SettingRow label={t("settingsNoteKey")} hint={t("settingsNoteKeyHint")}>
          {commands && <Key text={commands.note} />}
          {change}
        </SettingRow>
        <SettingRow label={t("settingsAddressBar")} hint={t("settingsAddressBarHint")}>
          <Key text={chrome.runtime.getManifest().omnibox?.keyword} />
        </SettingRow>
      </SettingsSection>
      <SettingsSection title={t("settingsListKeys")}>
        {LIST_KEYS.map(([name, keys]) => (
          <SettingRow key={name} label={t(`settingsKey${name}`)}>
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </SettingRow>
        ))}
      </SettingsSection>
    </>
  );
}
