// Keys that reached the page before this frame had the focus. They were typed before any that the
// frame hears itself, even when they arrive later, so they go in front.

import { type Press, replay } from "../../content/overlay/link.ts";

export class EarlyKeys {
  #length = 0;

  constructor(private readonly box: HTMLInputElement) {}

  type(text: string): void {
    this.#replaceEnd(0, text.replace(/\s/g, " "));
  }

  press(press: Press): void {
    if (press.key === "Backspace") {
      const last = [...this.box.value.slice(0, this.#length)].at(-1) ?? "";
      this.#replaceEnd(last.length, "");
    } else {
      replay(press, this.box);
    }
  }

  #replaceEnd(removed: number, text: string): void {
    const start = this.#length - removed;
    this.box.setRangeText(text, start, this.#length);
    this.#length = start + text.length;
    this.box.setSelectionRange(this.box.value.length, this.box.value.length);
    this.box.dispatchEvent(new InputEvent("input", { bubbles: true }));
  }
}
