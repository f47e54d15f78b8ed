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
  // Each way is one edit that the site's editor notices and can undo. None presses a key, so a line
  // break cannot send the message.
  if (box instanceof HTMLTextAreaElement) insertInField(box, block);
  else if (box.hasAttribute("data-lexical-editor")) askLexical(box, block);
  else insertParagraphs(block);
}

function paragraph(text: string): HTMLElement {
  const element = document.createElement("p");
  element.append(text || document.createElement("br"));
  return element;
}

/** Chromium's `insertText` makes an edit of each line, and takes seconds. Firefox has no other. */
function insertInField(box: HTMLTextAreaElement, text: string): void {
  const end = box.selectionStart + text.length;
  if (!document.execCommand("insertHTML", false, paragraph(text).innerHTML)) {
    document.execCommand("insertText", false, text);
  }
  box.setSelectionRange(end, end);
}

function insertParagraphs(text: string): void {
  // An empty first paragraph does not join the draft's last line, but follows it.
  const lines = text.replace(/^\n/, "").split("\n");
  const html = lines.map((line) => paragraph(line).outerHTML).join("");
  document.execCommand("insertHTML", false, html);
  // Firefox adds a break to the last paragraph, which editors would read as a space.
  const last = getSelection()?.anchorNode;
  if (last instanceof Element && last.innerHTML === "<br><br>") {
    last.lastChild?.remove();
    getSelection()?.setPosition(last, 0);
  }
}

/** Lexical takes back any edit that it did not make, and Firefox empties a script's paste. */
function askLexical(box: HTMLElement, text: string): void {
  for (const data of text.match(/[^\n]+|\n/g) ?? []) {
    const inputType = data === "\n" ? "insertLineBreak" : "insertFromYank";
    box.dispatchEvent(
      new InputEvent("beforeinput", { inputType, data, bubbles: true, cancelable: true }),
    );
  }
}
