// The extension's shortcuts, as the browser has assigned them.

import { useEffect, useState } from "preact/hooks";
import { SAVE_SELECTION } from "../../shared/selected-text.ts";

/** The keys that the browser has really assigned; empty where it gave none. */
export interface Commands {
  popup: string;
  panel: string;
  note: string;
}

async function readCommands(): Promise<Commands> {
  const all = await chrome.commands.getAll();
  const keyOf = (...names: string[]): string =>
    all.find(({ name = "" }) => names.includes(name))?.shortcut ?? "";
  return {
    popup: keyOf("_execute_action"),
    panel: keyOf("open-panel", "_execute_sidebar_action"),
    note: keyOf(SAVE_SELECTION),
  };
}

/** Read again when the user comes back, since they are changed on a page of the browser's. */
export function useCommands(): Commands | undefined {
  const [commands, setCommands] = useState<Commands>();
  useEffect(() => {
    const read = (): void => void readCommands().then(setCommands);
    read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, []);
  return commands;
}

export async function openBrowserShortcuts(): Promise<void> {
  // Firefox does not let an extension open its own pages by address.
  const commands: typeof chrome.commands & { openShortcutSettings?: () => Promise<void> } =
    chrome.commands;
  if (commands.openShortcutSettings) await commands.openShortcutSettings();
  else await chrome.tabs.create({ url: "chrome://extensions/shortcuts" });
}
