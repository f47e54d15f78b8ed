// Remembers which fields the user typed in, because a page may echo them, as in a live preview.

import { retired } from "../link.ts";
import { framedDocuments } from "./frames.ts";

const fields = new Set<HTMLElement>();

addEventListener(
  "input",
  (event) => {
    const [field] = event.composedPath();
    if (field instanceof HTMLElement) fields.add(field);
  },
  { capture: true, passive: true, signal: retired },
);

/** A frame's events stay in it, and it may have been typed in before it was found. */
function typedInFrames(): string[] {
  return framedDocuments(document).flatMap((framed) => {
    if (framed.body?.isContentEditable) return [framed.body.textContent];
    const boxes = [...framed.querySelectorAll<HTMLInputElement>("input, textarea")];
    const editors = [...framed.querySelectorAll("[contenteditable]:not([contenteditable=false])")];
    const changed = boxes.filter(({ value, defaultValue }) => value !== defaultValue);
    return [...changed.map(({ value }) => value), ...editors.map(({ textContent }) => textContent)];
  });
}

/** What those fields hold now. It never leaves this script. */
export function typedText(): string[] {
  for (const field of fields) if (!field.isConnected) fields.delete(field);
  const typed = [...fields].map((it) => String("value" in it ? it.value : it.textContent));
  return [...typed, ...typedInFrames()];
}
