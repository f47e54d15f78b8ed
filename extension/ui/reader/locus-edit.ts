// One edit of a locus. It saves in order, overwrites nothing written elsewhere, and keeps a draft
// of whatever the archive does not have yet.

import { type Draft, dropDraft, fileDraft, holdDraft, type Note } from "../../shared/drafts.ts";
import { codedError, request } from "../../shared/messages.ts";
import { Observable } from "../kit/index.ts";

export interface EditState {
  draft: Draft;
  /** Why the last save failed, and whether the draft reached the disk. */
  failure?: { reason: string; isFiled: boolean };
  /** The locus that had changed elsewhere, so that this edit became one of its own. */
  splitFrom?: number;
}

export function isSameNote(a: Note, b: Partial<Note>): boolean {
  return a.title === b.title && a.text === b.text;
}

export class LocusEdit {
  readonly state: Observable<EditState>;
  #lastSave: Promise<unknown> = Promise.resolve();
  #release: () => void;

  constructor(draft: Draft) {
    this.state = new Observable<EditState>({ draft });
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#release = resolve;
    void navigator.locks.request(draft.key, () => promise);
  }

  get draft(): Draft {
    return this.state.value.draft;
  }

  get isSaved(): boolean {
    return isSameNote(this.draft, this.draft.base);
  }

  change(changes: Partial<Note>): void {
    this.#update({ draft: { ...this.draft, ...changes } });
    void this.#keepDraft();
  }

  /** Resolves to whether it worked. `state` has the reason when it did not. */
  save(): Promise<boolean> {
    const saving = this.#lastSave.then(async () => {
      try {
        const exists = await this.#write();
        this.#update({ failure: undefined });
        // The service worker decides how long the draft of a forgotten locus waits for Undo.
        if (exists) await this.#keepDraft();
        return true;
      } catch (error) {
        // On a full disk, the copy in memory has to do.
        const [filing] = await Promise.allSettled([fileDraft(this.draft)]);
        const isFiled = filing.status === "fulfilled";
        this.#update({ failure: { reason: codedError(error).message, isFiled } });
        return false;
      }
    });
    this.#lastSave = saving;
    return saving;
  }

  /** Saves once more, and lets another editor take up any draft that is left. */
  async close(): Promise<void> {
    // A locus cannot be empty, and there is nothing in an emptied one to lose.
    if (this.draft.text.trim() === "") this.change({ text: this.draft.base.text });
    await this.save();
    this.#release();
  }

  #update(changes: Partial<EditState>): void {
    this.state.set({ ...this.state.value, ...changes });
  }

  async #keepDraft(): Promise<void> {
    if (this.isSaved) await dropDraft(this.draft.key);
    // Text beyond the browser's quota still has the editor, and a file if its save fails.
    if (!this.isSaved) await holdDraft(this.draft).catch(() => {});
  }

  /** Resolves to false if the locus was forgotten or erased: an edit must not bring it back. */
  async #write(): Promise<boolean> {
    if (this.isSaved) return true;
    const { id, url, base, title, text, storedTitle = base.title } = this.draft;
    const stored = await request("get", { url });
    if (!stored) return false;
    // What this edit has not touched stays as it is now, even if that was written elsewhere.
    const from = text === base.text ? (stored.text ?? "") : undefined;
    const newTitle = title === base.title ? "" : title.trim();
    const saved = await request("saveLocus", {
      id,
      title: newTitle,
      text: from ?? text,
      editedFrom: { title: storedTitle, text: from ?? base.text },
    });
    const draft = {
      ...this.draft,
      id: saved.id,
      url: saved.url,
      base: { title, text },
      storedTitle: newTitle || saved.id !== id ? saved.title : storedTitle,
    };
    this.#update(saved.id === id ? { draft } : { draft, splitFrom: id });
    return true;
  }
}
