// Puts text into a chat site's message box.

import { t } from "../../shared/i18n.ts";
import { findPromptBox } from "../chat/dom.ts";
import { showNotice } from "./notice.ts";

/** Types into the site's chat box: at the caret if the user was writing there, else at the end. */
export function insertIntoPrompt(text: string): void {
  const box = findPromptBox();
  if (!box) {
    showNotice(t("overlayNoChatBox"));
    return;
  }
  if (!box.contains(document.activeElement)) {
    box.focus();
    if (box instanceof HTMLTextAreaElement) box.selectionStart = box.value.length;
    else getSelection()?.setPosition(box, box.childNodes.length);
  }
  // A heading or a fence must begin its line, and what is typed next must not join the last one.
  const draft = box instanceof HTMLTextAreaElement ? box.value : box.textContent;
  const block = `${draft.trim() ? "\n\n" : ""}${text}\n\n`;
  // The one way to edit that the sites' editors notice and can undo. It presses no key, so a line
  // break cannot send the message.
  document.execCommand("insertText", false, block);
}
