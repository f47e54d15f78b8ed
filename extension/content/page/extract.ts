// A page's main text: plain, with a blank line between blocks and the lines of code kept.

import { MAX_TEXT_CHARS } from "../../generated/protocol.ts";
import { type Block, readOutline } from "./outline.ts";
import { selectMainText } from "./select.ts";
import type { Work } from "./slices.ts";

export interface PageText {
  text: string;
  /** What `text` was joined from, before any cut. */
  blocks: Block[];
  /** The short blocks of the page that are not in its main text. */
  labels: string[];
  cut: boolean;
  /** Changes inside these are not seen by an observer of the document. */
  shadowRoots: ShadowRoot[];
}

/** Anything shorter could be on the page by chance. */
const MIN_ECHO_LETTERS = 8;
const MAX_LABEL_CHARS = 60;

function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, "");
}

/** Leaves out any block that only repeats part of `typed`, the contents of the user's fields. */
export function* extract(document: Document, typed: string[] = []): Work<PageText> {
  const { body } = document;
  if (!body || body.isContentEditable)
    return { text: "", blocks: [], labels: [], cut: false, shadowRoots: [] };
  const outline = yield* readOutline(body);
  const selected = yield* selectMainText(outline, document);
  const drafts = typed.map(letters).filter((draft) => draft.length >= MIN_ECHO_LETTERS);
  const isEcho = (block: string): boolean =>
    drafts.some((draft) => {
      const shown = block.length <= draft.length * 3 ? letters(block) : "";
      return shown.length >= MIN_ECHO_LETTERS && draft.includes(shown);
    });
  const blocks = selected.filter((block) => !isEcho(block.text));
  const text = blocks.map((block) => block.text).join("\n\n");
  const chosen = new Set(selected);
  const isLabel = (block: Block): boolean =>
    block.text.length <= MAX_LABEL_CHARS && !chosen.has(block);
  return {
    text: text.slice(0, MAX_TEXT_CHARS).toWellFormed(),
    blocks,
    labels: outline.blocks.filter(isLabel).map((block) => block.text),
    cut: outline.cut || text.length > MAX_TEXT_CHARS,
    shadowRoots: outline.shadowRoots,
  };
}
