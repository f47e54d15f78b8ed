// Reads key events alike on every platform, layout and input method.

export const IS_MAC: boolean = navigator.platform.startsWith("Mac");

/** While an input method is composing, Enter, Escape and the arrows belong to it. */
export function isComposing(event: KeyboardEvent): boolean {
  // The key that starts or ends a composition can arrive outside it, with this code.
  return event.isComposing || event.keyCode === 229;
}

/** Cmd on a Mac, Ctrl elsewhere. */
export function hasPrimary(event: KeyboardEvent | MouseEvent): boolean {
  return IS_MAC ? event.metaKey : event.ctrlKey;
}

/** Spells a shortcut as the platform does: `⌘K` or `Ctrl+K`. */
export function withPrimary(key: string): string {
  return IS_MAC ? `⌘${key}` : `Ctrl+${key}`;
}

/** The Latin letter on a key. On other layouts, the one that a US keyboard has in its place. */
export function letterOf({ key, code }: KeyboardEvent): string {
  return /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
}
