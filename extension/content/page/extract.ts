// A page's text: plain, with a blank line between blocks and the lines of code kept. The main text
// comes first, and then the secondary text.

import { type Form, type FramedText, MAX_TEXT_CHARS } from "../../generated/protocol.ts";
import { formsOf } from "./forms.ts";
import { type Block, type Outline, readOutline } from "./outline.ts";
import { selectText } from "./select.ts";
import type { SiteReading } from "./site-text.ts";
import type { Work } from "./slices.ts";

export interface PageText extends Pick<Outline, "roots" | "cut"> {
  /** The paragraphs of each text. */
  main: string[];
  secondary: string[];
  /** For those of both, counted through. */
  forms: Form[];
  frames: FramedText[];
  /** What they were made from, before any cut. */
  blocks: Block[];
  /** The short blocks of the page that are not in its main text. */
  labels: string[];
  /** What a site's rule made of the page. */
  bySite: "read" | Extract<SiteReading, string | undefined>;
  /** The title that it found. */
  title?: string;
  /** The paragraphs that are the main text without such a rule. */
  general: string[];
}

/** Chooses the main text in place of the extractor. There is then no secondary text. */
export interface Selection {
  /** Selects the controls to read as text. */
  opens: string;
  pick(blocks: Block[]): Block[];
}

export interface ExtractOptions {
  selection?: Selection;
  readBySite?(): Work<SiteReading>;
  /** The contents of the user's fields. A block that only repeats part of one is left out. */
  typed?: string[];
  /** Asked of each block that is not main text. */
  keepsSecondary?(text: string): boolean;
}

/** Anything shorter could be on the page by chance. */
const MIN_ECHO_LETTERS = 8;
const MAX_LABEL_CHARS = 60;
const BREAK = "\n\n";

function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, "");
}

function echoTest(typed: string[]): (block: Block) => boolean {
  const drafts = typed.map(letters).filter((draft) => draft.length >= MIN_ECHO_LETTERS);
  return ({ text }) =>
    drafts.some((draft) => {
      const shown = text.length <= draft.length * 3 ? letters(text) : "";
      return shown.length >= MIN_ECHO_LETTERS && draft.includes(shown);
    });
}

function joined(blocks: Block[]): string {
  return blocks.map((block) => block.text).join(BREAK);
}

function paragraphsOf(text: string): string[] {
  return text === "" ? [] : text.toWellFormed().split(BREAK);
}

/** A frame that its parent wrote has no address of its own, and goes by the parent's. */
function addressOf(framed: Document): string {
  const parent = framed.defaultView?.frameElement?.ownerDocument;
  return framed.URL.startsWith("http") || !parent ? framed.URL : addressOf(parent);
}

function framesOf(blocks: Block[], top: Document): FramedText[] {
  const frames: FramedText[] = [];
  let end = 0;
  for (const { text, region } of blocks) {
    const start = end;
    end += text.split(BREAK).length;
    // Text in a frame within a frame is under the rules of both.
    let framed: Document | undefined = region.element.ownerDocument;
    for (; framed && framed !== top; framed = framed.defaultView?.frameElement?.ownerDocument) {
      const url = addressOf(framed);
      const open = frames.findLast((frame) => frame.url === url);
      if (open && open.end >= start) open.end = end;
      else frames.push({ url, start, end });
    }
  }
  return frames;
}

export function* extract(document: Document, options: ExtractOptions = {}): Work<PageText> {
  const { body } = document;
  const { selection, typed = [], keepsSecondary = () => true } = options;
  const none = { blocks: [], regions: [], controls: [], roots: [], cut: false };
  const isReadable = body && !body.isContentEditable;
  const reading = isReadable && options.readBySite ? yield* options.readBySite() : undefined;
  const site = typeof reading === "object" ? reading : undefined;
  const isSpared = reading === "stale" || (site && !site.completed);
  const outline: Outline =
    isReadable && !isSpared ? yield* readOutline(body, { opens: selection?.opens }) : none;
  const general = selection
    ? { main: selection.pick(outline.blocks), secondary: [] }
    : yield* selectText(outline, document);
  const selected = site?.completed?.(general) ?? site ?? general;
  const isEcho = echoTest(typed);
  const main = selected.main.filter((block) => !isEcho(block));
  const text = joined(main);
  const secondary = selected.secondary.filter(
    (block) => text !== "" && keepsSecondary(block.text) && !isEcho(block),
  );
  const beside = joined(secondary);
  const room = Math.max(MAX_TEXT_CHARS - text.length - BREAK.length, 0);
  const paragraphs = paragraphsOf(text.slice(0, MAX_TEXT_CHARS));
  // The browser shows a text file as one listing, whatever it is.
  const mainForms = document.contentType.includes("html") ? yield* formsOf(main) : [];
  const secondaryForms = (yield* formsOf(secondary)).map((form) => ({ ...form, secondary: true }));
  const [blocks, chosen] = [[...main, ...secondary], new Set(selected.main)];
  const isLabel = (block: Block): boolean =>
    block.text.length <= MAX_LABEL_CHARS && !chosen.has(block);
  return {
    main: paragraphs,
    secondary: paragraphsOf(beside.slice(0, room)),
    forms: [...paragraphs.map((_, at) => mainForms[at] ?? {}), ...secondaryForms],
    frames: outline.roots.length > 0 ? framesOf(blocks, document) : [],
    blocks,
    labels: outline.blocks.filter(isLabel).map((block) => block.text),
    bySite: typeof reading === "object" ? "read" : reading,
    title: site?.title,
    general: site ? paragraphsOf(joined(general.main)) : paragraphs,
    cut: outline.cut || text.length > MAX_TEXT_CHARS || beside.length > room,
    roots: outline.roots,
  };
}
