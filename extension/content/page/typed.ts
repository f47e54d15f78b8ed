// Remembers which fields the user typed in, because a page may echo them, as in a live preview.

import { retired } from "../link.ts";

const fields = new Set<HTMLElement>();

addEventListener(
  "input",
  (event) => {
    const [field] = event.composedPath();
    if (field instanceof HTMLElement) fields.add(field);
  },
  { capture: true, passive: true, signal: retired },
);

/** What those fields hold now. It never leaves this script. */
export function typedText(): string[] {
  for (const field of fields) if (!field.isConnected) fields.delete(field);
  return [...fields].map((field) => String("value" in field ? field.value : field.textContent));
}
