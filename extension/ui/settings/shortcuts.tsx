// Settings → Shortcuts.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { DEFAULT_SETTINGS, type Shortcut } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { shortcutCode } from "../../shared/overlay/shortcuts.ts";
import { configure, useSettings } from "../hooks/index.ts";
import {
  Button,
  hasPrimary,
  IS_MAC,
  isComposing,
  SettingRow,
  SettingsSection,
  withPrimary,
} from "../kit/index.ts";
import { openBrowserShortcuts, useCommands } from "./commands.ts";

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

function spell({ code, primary, shift, alt }: Shortcut): string {
  const modifiers = IS_MAC
    ? [alt && "⌥", shift && "⇧", primary && "⌘"]
    : [primary && "Ctrl+", alt && "Alt+", shift && "Shift+"];
  return modifiers.filter(Boolean).join("") + code.replace(/^(Key|Digit)/, "");
}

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

function OverlayKey(): VNode {
  const key = useSettings()?.overlayKey;
  const [recording, setRecording] = useState(false);

  function record(event: KeyboardEvent): void {
    if (!recording || isComposing(event) || event.key === "Tab") return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") setRecording(false);
    const { shiftKey: shift, altKey: alt } = event;
    const code = shortcutCode(event);
    const primary = hasPrimary(event);
    // A key with no modifier would be taken from the chat box.
    if (/^(Control|Shift|Alt|Meta|$)/.test(code) || !(primary || alt)) return;
    setRecording(false);
    void configure({ overlayKey: { code, primary, shift, alt } });
  }

  const recordingHint = t("settingsRecordingHint", IS_MAC ? "⌘" : "Ctrl", IS_MAC ? "⌥" : "Alt");
  return (
    <SettingRow
      label={t("settingsOverlayKey")}
      hint={<span role="status">{recording ? recordingHint : t("settingsOverlayKeyHint")}</span>}
    >
      {key ? <kbd>{spell(key)}</kbd> : <span class="muted">{t("settingsOff")}</span>}
      <Button
        small
        variant={recording ? "primary" : "default"}
        onClick={() => setRecording(!recording)}
        onKeyDown={record}
        onBlur={() => setRecording(false)}
      >
        {t(recording ? "settingsRecording" : "settingsChange")}
      </Button>
      <Button
        small
        onClick={() => configure({ overlayKey: key ? null : DEFAULT_SETTINGS.overlayKey })}
      >
        {t(key ? "settingsTurnOff" : "settingsTurnOn")}
      </Button>
    </SettingRow>
  );
}
