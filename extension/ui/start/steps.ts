// What this device remembers of the first steps. Each is noted by the page on which it is taken.

import { useEffect, useState } from "preact/hooks";

/** `listed` is set while the checklist is in the sidebar, and `export:` is followed by a site. */
export type Mark = "listed" | "search" | "popup" | "overlay" | "imported" | `export:${string}`;

export type Marks = Partial<Record<Mark, boolean>>;

/** Each has a key of its own, so that two pages never write over each other's. */
const PREFIX = "firstStep:";

const isMarkKey = (key: string): boolean => key.startsWith(PREFIX);

async function readMarks(): Promise<Marks> {
  const keys = (await chrome.storage.local.getKeys()).filter(isMarkKey);
  const stored = Object.entries(await chrome.storage.local.get<Record<string, boolean>>(keys));
  return Object.fromEntries(stored.map(([key, value]) => [key.slice(PREFIX.length), value]));
}

export async function noteStep(mark: Mark, value = true): Promise<void> {
  // A tick is not worth an error on a full disk.
  await chrome.storage.local.set({ [PREFIX + mark]: value }).catch(() => {});
}

export function useMarks(): Marks {
  const [marks, setMarks] = useState<Marks>({});
  useEffect(() => {
    const read = (): Promise<void> => readMarks().then(setMarks);
    const onChanged = (changes: object): unknown => Object.keys(changes).some(isMarkKey) && read();
    chrome.storage.local.onChanged.addListener(onChanged);
    void read();
    return () => chrome.storage.local.onChanged.removeListener(onChanged);
  }, []);
  return marks;
}
