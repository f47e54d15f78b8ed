// Edits of loci that the archive does not have yet. Each keystroke goes to the browser's memory,
// which outlives the tab and works on a full disk. After a failed save the text goes to a file as
// well, to outlive the browser: a deleted file is gone, unlike a value in `chrome.storage.local`.

export interface Note {
  title: string;
  text: string;
}

export interface Draft extends Note {
  /** Names one edit. Its editor holds the lock of this name for as long as it is open. */
  key: string;
  id: number;
  url: string;
  /** The locus as the edit found it, or last saved it. */
  base: Note;
  /** The title as the archive took it from this edit, where that is not `base`'s as typed. */
  storedTitle?: string;
  /** When its locus was found to have been forgotten. */
  goneAt?: number;
}

const PREFIX = "draft-";

export function newDraftKey(): string {
  return PREFIX + crypto.randomUUID();
}

export function isDraftKey(key: string): boolean {
  return key.startsWith(PREFIX);
}

export function holdDraft(draft: Draft): Promise<void> {
  return chrome.storage.session.set({ [draft.key]: draft });
}

export async function fileDraft(draft: Draft): Promise<void> {
  const folder = await navigator.storage.getDirectory();
  const file = await (await folder.getFileHandle(draft.key, { create: true })).createWritable();
  await file.write(JSON.stringify(draft));
  await file.close();
}

export async function unfileDraft(key: string): Promise<void> {
  // Most drafts never have a file.
  await (await navigator.storage.getDirectory()).removeEntry(key).catch(() => {});
}

export async function dropDraft(key: string): Promise<void> {
  await unfileDraft(key);
  await chrome.storage.session.remove(key);
}

async function filedDrafts(): Promise<Draft[]> {
  const drafts: Draft[] = [];
  for await (const [name, entry] of await navigator.storage.getDirectory()) {
    if (!isDraftKey(name) || entry.kind !== "file") continue;
    try {
      drafts.push(JSON.parse(await (await (entry as FileSystemFileHandle).getFile()).text()));
    } catch {
      // It is still empty because its first write has not finished, or it has just been dropped.
    }
  }
  return drafts;
}

export async function readDrafts(): Promise<Draft[]> {
  const [filed, session] = await Promise.all([
    filedDrafts(),
    chrome.storage.session.get<Record<string, Draft>>(null),
  ]);
  const held = Object.entries(session).flatMap(([key, draft]) => (isDraftKey(key) ? [draft] : []));
  return [...new Map([...filed, ...held].map((draft) => [draft.key, draft])).values()];
}
