// Text that was selected to be kept as a note, on its way from the service worker to the note window.

import type { SaveHighlight } from "../generated/protocol.ts";

/** The name of the browser's command and of the context menu's entry. */
export const SAVE_SELECTION = "save-selection";

export type Selected = Omit<SaveHighlight, "comment">;

/** What the window is to show: the text, or why there is none. */
export type Handover = Selected | { obstacle: "incognito" | "unreadable" | "tooLong" };

/** Session storage is closed to content scripts. Gives the address of the page that takes it. */
export async function handOver(handover: Handover): Promise<string> {
  const key = `selected:${crypto.randomUUID()}`;
  await chrome.storage.session.set({ [key]: handover });
  return chrome.runtime.getURL(`note.html#${key}`);
}

/** From here on only the window holds the text, so closing it leaves nothing behind. */
export async function takeOver(): Promise<Handover | undefined> {
  const key = location.hash.slice(1);
  if (!key.startsWith("selected:")) return undefined;
  const stored = await chrome.storage.session.get<Record<string, Handover>>(key);
  await chrome.storage.session.remove(key);
  return stored[key];
}
