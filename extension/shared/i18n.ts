// The words on screen, by key.

/** Looks a string up in the `messages.json` files, which the build merges. */
export function t(key: string, ...substitutions: (string | number)[]): string {
  return chrome.i18n.getMessage(key, substitutions.map(String));
}
