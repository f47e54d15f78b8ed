// What typing does to the search box, as data. The page and the frame each hear a part of it.

import { IS_MAC, isComposing } from "../keys.ts";
import { type Edit, type Press, pressOf } from "./port.ts";

export interface Draft {
  text: string;
  /** The end of the selection that stays put when Shift is held. */
  anchor: number;
  caret: number;
}

const BACKWARD = ["Backspace", "ArrowLeft", "Home"];
const FORWARD = ["Delete", "ArrowRight", "End"];

function selectsAll({ key, ctrlKey, metaKey, altKey }: Press): boolean {
  return key.toLowerCase() === "a" && (IS_MAC ? metaKey : ctrlKey) && !altKey;
}

export function isEditingKey(press: Press): boolean {
  return BACKWARD.includes(press.key) || FORWARD.includes(press.key) || selectsAll(press);
}

/** The edit that a `keydown`, `beforeinput` or `compositionend` in a text box stands for. */
export function editOf(event: Event): Edit | undefined {
  if (event instanceof KeyboardEvent) {
    if (isComposing(event) || !isEditingKey(event)) return undefined;
    return { type: "pressed", press: pressOf(event) };
  }
  const isFinal =
    event instanceof CompositionEvent || (event instanceof InputEvent && !event.isComposing);
  return isFinal && event.data ? { type: "typed", text: event.data } : undefined;
}

/** Where a key takes the caret: over a character, over a word, or to the end. */
function reach({ text, caret }: Draft, press: Press): number {
  const backward = BACKWARD.includes(press.key);
  if (["Home", "End"].includes(press.key) || press.metaKey) return backward ? 0 : text.length;
  const side = backward ? text.slice(0, caret) : text.slice(caret);
  const byWord = IS_MAC ? press.altKey : press.ctrlKey;
  const pieces = [
    ...new Intl.Segmenter(undefined, { granularity: byWord ? "word" : "grapheme" }).segment(side),
  ];
  let passed = 0;
  for (const { segment, isWordLike } of backward ? pieces.reverse() : pieces) {
    passed += segment.length;
    if (!byWord || isWordLike) break;
  }
  return backward ? caret - passed : caret + passed;
}

function replaceSelection({ text, anchor, caret }: Draft, typed: string): Draft {
  const before = text.slice(0, Math.min(anchor, caret)) + typed;
  const after = text.slice(Math.max(anchor, caret));
  return { text: before + after, anchor: before.length, caret: before.length };
}

/** Does what a text box would have done. */
export function edited(draft: Draft, edit: Edit): Draft {
  if (edit.type === "typed")
    return replaceSelection(draft, edit.text.replace(/\r\n|[\r\n\t]/g, " "));
  const { press } = edit;
  const { text, anchor, caret } = draft;
  if (selectsAll(press)) return { text, anchor: 0, caret: text.length };
  const hasSelection = anchor !== caret;
  if (press.key === "Backspace" || press.key === "Delete") {
    return replaceSelection(hasSelection ? draft : { ...draft, caret: reach(draft, press) }, "");
  }
  if (press.shiftKey) return { ...draft, caret: reach(draft, press) };
  const edge = press.key === "ArrowLeft" ? Math.min(anchor, caret) : Math.max(anchor, caret);
  const to = hasSelection && press.key.startsWith("Arrow") ? edge : reach(draft, press);
  return { text, anchor: to, caret: to };
}
