// Tells whether a key press is one of Retrace's shortcuts.

import type { Shortcut } from "../../generated/protocol.ts";
import { IS_MAC } from "../keys.ts";
import type { Press } from "./port.ts";

/** The `key` of the modifier that `Shortcut.primary` stands for. */
export const PRIMARY_MODIFIER = IS_MAC ? "Meta" : "Control";

const PANEL_KEY: Shortcut = { code: "KeyL", primary: true, shift: true, alt: false };

/** A Latin letter counts wherever the layout puts it, as on Dvorak; any other key by its place. */
export function shortcutCode({ key, code }: Press): string {
  return /^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : code;
}

export function isShortcut(press: Press, shortcut: Shortcut | null): boolean {
  const { metaKey, ctrlKey } = press;
  const [primary, other] = IS_MAC ? [metaKey, ctrlKey] : [ctrlKey, metaKey];
  return (
    shortcutCode(press) === shortcut?.code &&
    primary === shortcut.primary &&
    press.shiftKey === shortcut.shift &&
    press.altKey === shortcut.alt &&
    !other
  );
}

/** Chrome will not assign this key to a command on every system, so the chat sites catch it. */
export function isPanelKey(press: Press): boolean {
  return (
    isShortcut(press, PANEL_KEY) &&
    chrome.runtime.getManifest().permissions?.includes("sidePanel") === true
  );
}
