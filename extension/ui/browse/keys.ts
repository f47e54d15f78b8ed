// The keys of a list, which work wherever the focus is, but in another text field.

import { copyAsContext, isContextKey } from "../context/index.ts";
import { isComposing } from "../kit/index.ts";
import { isPreviewKey } from "../preview/index.ts";
import type { Browser } from "./use-browser.ts";

export function onListKey(browser: Browser, event: KeyboardEvent): void {
  const { view, selection, preview, context } = browser;
  selection.onKeyDown(event);
  if (isComposing(event) || event.defaultPrevented) return;
  if (event.key === "Escape" && view.q !== "") {
    browser.onChange({ q: "" });
    document.querySelector<HTMLElement>(".search-box > input")?.focus();
  } else if (isPreviewKey(event)) preview.toggle();
  else if (isContextKey(event) && context) copyAsContext(context);
  else if (event.key === "Enter" && event.shiftKey) browser.searchDeeper?.();
  else return;
  event.preventDefault();
}
