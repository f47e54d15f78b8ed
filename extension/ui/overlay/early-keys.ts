// Keys that reached the page before this frame had the focus. They were typed before any that the
// frame hears itself, even when they arrive later, so they go in front.

import { type Press, replay } from "../../content/overlay/link.ts";

export class EarlyKeys {
  readonly #characters: string[] = [];
  /** How many of the last have been deleted by Backspaces in the frame, arrived yet or not. */
  #deleted = 0;

  constructor(private readonly box: HTMLInputElement) {
    box.addEventListener("beforeinput", ({ inputType }) => {
      const isAtTheirEnd = box.selectionStart === this.#shown().length;
      if (inputType === "deleteContentBackward" && isAtTheirEnd) this.#deleted++;
    });
  }

  type(text: string): void {
    this.#edit(() => {
      for (const character of text.replace(/\s/g, " ")) this.#characters.push(character);
    });
  }

  press(press: Press): void {
    if (press.key === "Backspace") this.#edit(() => this.#characters.pop());
    else replay(press, this.box);
  }

  #shown(): string {
    return this.#characters.slice(0, Math.max(0, this.#characters.length - this.#deleted)).join("");
  }

  #edit(change: () => void): void {
    const { length } = this.#shown();
    change();
    this.box.setRangeText(this.#shown(), 0, length);
    this.box.setSelectionRange(this.box.value.length, this.box.value.length);
    this.box.dispatchEvent(new InputEvent("input", { bubbles: true }));
  }
}
