// Holds the keyboard in the page until the frame takes it, and passes on what is typed meanwhile.
// It is a text box so that input methods, dead keys and dictation work from the first moment.

import { isComposing } from "../../shared/keys.ts";
import { editOf } from "../../shared/overlay/edits.ts";
import { type Edit, pressOf } from "../../shared/overlay/port.ts";

/** Every event that tells what is typed. */
export const TYPING_EVENTS = [
  "keydown",
  "keypress",
  "keyup",
  "beforeinput",
  "textInput",
  "input",
  "paste",
  "compositionstart",
  "compositionupdate",
  "compositionend",
];

const LIST_KEYS = ["Enter", "ArrowUp", "ArrowDown", "PageUp", "PageDown"];

/** Letters are read from the key, since one can arrive when this box has just lost the focus. */
function editOfKey(event: KeyboardEvent): Edit | undefined {
  if (isComposing(event)) return undefined;
  if (LIST_KEYS.includes(event.key)) return { type: "pressed", press: pressOf(event) };
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const isLetter = [...event.key].length === 1 && !isCommand;
  return isLetter ? { type: "typed", text: event.key } : editOf(event);
}

export class WaitingRoom {
  readonly box = document.createElement("input");
  /** The unfinished text, while an input method composes. */
  #composed: string | null = null;

  constructor(private readonly pass: (edit: Edit) => void) {
    // It only shows while it holds something, which the style tells by the placeholder.
    Object.assign(this.box, { placeholder: " ", autocomplete: "off", spellcheck: false });
  }

  get isComposing(): boolean {
    return this.#composed !== null;
  }

  /** Keeps the event from the site. Reload and the like are still the browser's to do. */
  hear(event: Event): void {
    event.stopImmediatePropagation();
    const edit = this.#editOf(event);
    if (!edit) return;
    event.preventDefault();
    this.pass(edit);
  }

  /** Passes on a composition that has ended, or that losing the focus has cut short. */
  empty(): void {
    if (this.#composed) this.pass({ type: "typed", text: this.#composed });
    this.#composed = null;
    this.box.value = "";
  }

  #editOf(event: Event): Edit | undefined {
    if (event instanceof KeyboardEvent)
      return event.type === "keydown" ? editOfKey(event) : undefined;
    if (event instanceof ClipboardEvent) {
      return { type: "typed", text: event.clipboardData?.getData("text/plain") ?? "" };
    }
    if (event.type === "beforeinput") return editOf(event);
    if (event.type === "compositionstart") this.#composed = "";
    if (event.type === "compositionupdate") this.#composed = (event as CompositionEvent).data;
    if (event.type === "compositionend") this.empty();
    return undefined;
  }
}
