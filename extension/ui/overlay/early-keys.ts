// Keys that reached the page before this frame took the focus. They were typed before any that the
// frame hears itself, even when they arrive later, so the frame's own are done again after them.

import { type Draft, edited, editOf, isEditingKey } from "../../shared/overlay/edits.ts";
import { type Edit, replay } from "../../shared/overlay/port.ts";

export class EarlyKeys {
  /** The box as the page's keys alone have left it. */
  #early: Draft = { text: "", anchor: 0, caret: 0 };
  #own: Edit[] = [];
  #composing = false;
  #outdated = false;

  constructor(private readonly box: HTMLInputElement) {
    for (const type of ["keydown", "beforeinput", "compositionend"]) {
      box.addEventListener(type, (event) => {
        const edit = editOf(event);
        if (edit) this.#own.push(edit);
      });
    }
    box.addEventListener("compositionstart", () => {
      this.#composing = true;
    });
    box.addEventListener("compositionend", () => {
      this.#composing = false;
      this.#show();
    });
  }

  /** The page has the keyboard again, so its next keys come after all that is in the box. */
  startOver(): void {
    const { value: text, selectionStart, selectionEnd } = this.box;
    this.#early = { text, anchor: selectionStart ?? 0, caret: selectionEnd ?? 0 };
    this.#own = [];
  }

  take(edit: Edit): void {
    if (edit.type === "pressed" && !isEditingKey(edit.press)) {
      replay(edit.press, this.box);
      return;
    }
    this.#early = edited(this.#early, edit);
    this.#outdated = true;
    this.#show();
  }

  #show(): void {
    // Changing the text under an input method would make it type its letters twice.
    if (!this.#outdated || this.#composing) return;
    this.#outdated = false;
    const { text, anchor, caret } = this.#own.reduce(edited, this.#early);
    this.box.value = text;
    if (caret < anchor) this.box.setSelectionRange(caret, anchor, "backward");
    else this.box.setSelectionRange(anchor, caret);
    this.box.dispatchEvent(new InputEvent("input", { bubbles: true }));
  }
}
