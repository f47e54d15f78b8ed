// The row in Settings → Shortcuts that changes the overlay's key.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { DEFAULT_SETTINGS, type Shortcut } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { isPanelKey, shortcutCode } from "../../shared/overlay/shortcuts.ts";
import { configure, useSettings } from "../hooks/index.ts";
import { Button, hasPrimary, IS_MAC, isComposing, SettingRow } from "../kit/index.ts";
import { useCommands } from "./commands.ts";

/** Where the key waits while it is turned off. It syncs, as the key itself does. */
const RESTING = "restingOverlayKey";

const MOVES_OR_SENDS = /^(Arrow|Home$|End$|Page|Backspace$|Delete$|Insert$|(Numpad)?Enter$)/;
const EDITS = /^Key[ACVXYZ]$/;
/** The browser keeps these, or the person would miss them on every chat site. */
const BROWSES = /^(Key[FLNQRTW]|Digit\d|Equal|Minus)$/;

export function spell({ code, primary, shift, alt }: Shortcut): string {
  const modifiers = IS_MAC
    ? [alt && "⌥", shift && "⇧", primary && "⌘"]
    : [primary && "Ctrl+", alt && "Alt+", shift && "Shift+"];
  return modifiers.filter(Boolean).join("") + code.replace(/^(Key|Digit)/, "");
}

/** The message that says what else needs this key, if anything does. */
function objectionTo({ code, primary, shift, alt }: Shortcut): string | undefined {
  if (MOVES_OR_SENDS.test(code)) return "settingsKeyEdits";
  if (!primary || alt) return undefined;
  if ((shift ? /^Key[VZ]$/ : EDITS).test(code)) return "settingsKeyEdits";
  return (shift ? /^Key[NRTW]$/ : BROWSES).test(code) ? "settingsKeyBrowses" : undefined;
}

async function turnOff(key: Shortcut): Promise<void> {
  await chrome.storage.sync.set({ [RESTING]: key });
  await configure({ overlayKey: null });
}

async function turnOn(): Promise<void> {
  const stored = await chrome.storage.sync.get<{ [RESTING]?: Shortcut }>(RESTING);
  await configure({ overlayKey: stored[RESTING] ?? DEFAULT_SETTINGS.overlayKey });
}

export function OverlayKey(): VNode {
  const key = useSettings()?.overlayKey;
  const commands = useCommands();
  const [recording, setRecording] = useState<{ objection?: string }>();

  function record(event: KeyboardEvent): void {
    if (!recording || isComposing(event) || event.key === "Tab") return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") setRecording(undefined);
    const { shiftKey: shift, altKey: alt } = event;
    const pressed = { code: shortcutCode(event), primary: hasPrimary(event), shift, alt };
    // A key with no modifier would be taken from the chat box.
    if (/^(Control|Shift|Alt|Meta|Escape|$)/.test(pressed.code) || !(pressed.primary || alt))
      return;
    const isOurs = isPanelKey(event) || Object.values(commands ?? {}).includes(spell(pressed));
    const objection = isOurs ? "settingsKeyIsOurs" : objectionTo(pressed);
    setRecording(objection ? { objection: t(objection, spell(pressed)) } : undefined);
    if (!objection) void configure({ overlayKey: pressed });
  }

  const recordingHint = t("settingsRecordingHint", IS_MAC ? "⌘" : "Ctrl", IS_MAC ? "⌥" : "Alt");
  const hint = recording ? (recording.objection ?? recordingHint) : t("settingsOverlayKeyHint");
  return (
    <SettingRow label={t("settingsOverlayKey")} hint={<span role="status">{hint}</span>}>
      {key ? <kbd>{spell(key)}</kbd> : <span class="muted">{t("settingsOff")}</span>}
      <Button
        small
        variant={recording ? "primary" : "default"}
        onClick={() => setRecording(recording ? undefined : {})}
        onKeyDown={record}
        onBlur={() => setRecording(undefined)}
      >
        {t(recording ? "settingsRecording" : "settingsChange")}
      </Button>
      <Button small onClick={() => (key ? turnOff(key) : turnOn())}>
        {t(key ? "settingsTurnOff" : "settingsTurnOn")}
      </Button>
    </SettingRow>
  );
}
