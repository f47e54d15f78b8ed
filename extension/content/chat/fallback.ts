// Reads a chat as a page, when no message of it can be found.

import type { Selection } from "../page/extract.ts";
import type { Block } from "../page/outline.ts";
import { BESIDE_CHAT, isShown } from "./dom.ts";
import { MESSAGE_CHARS, readableChars } from "./markdown.ts";
import type { Route } from "./routes.ts";
import type { Site } from "./site.ts";

const COMPOSER = 'textarea, [contenteditable="true"]';
const FORM_FIELDS = `select, [role="switch"],
  input:not([type="file"], [type="hidden"], [type="search"], [disabled])`;

function chatArea(): Element {
  return [...document.querySelectorAll('main, [role="main"]')].find(isShown) ?? document.body;
}

export class Fallback implements Selection {
  /** A prompt can be inside a button, and a listing in an editor. */
  readonly opens = "button:has(p), .cm-content";
  /** What was left on show by a chat that has no address, and so may be stored under none. */
  private readonly leftovers = new WeakMap<Node, string>();

  constructor(private readonly site: Site) {}

  /** All that is said, however short. What stands beside it is the titles of other chats. */
  pick(blocks: Block[]): Block[] {
    const area = chatArea();
    return blocks.filter(({ region: { element }, text, linkChars, pieces }) => {
      const isLeftOver = pieces.some((piece) => this.leftovers.get(piece) === piece.data);
      const isBeside = !area.contains(element) || element.closest(BESIDE_CHAT);
      return !isLeftOver && !isBeside && linkChars < text.length;
    });
  }

  disownShown(): void {
    const texts = document.createTreeWalker(chatArea(), NodeFilter.SHOW_TEXT);
    while (texts.nextNode())
      this.leftovers.set(texts.currentNode, texts.currentNode.nodeValue ?? "");
  }

  /** For a route that says nothing: a chat has prose and a box to write in, and is no form. */
  looksLikeChat({ hasId }: Route): boolean {
    const area = chatArea();
    const isOwnField = (field: Element): boolean =>
      isShown(field) && !field.closest(`nav, dialog, [role="dialog"], [role="navigation"], li`);
    const boxes = [...area.querySelectorAll(COMPOSER)].filter(isOwnField);
    const prose = [...area.querySelectorAll("p, pre")].filter((it) => !it.closest(BESIDE_CHAT));
    const chars = prose.reduce((sum, element) => sum + readableChars(element, this.site), 0);
    return (
      chars >= MESSAGE_CHARS &&
      (!!hasId || boxes.length > 0) &&
      ![...area.querySelectorAll(FORM_FIELDS)].some(isOwnField)
    );
  }
}
