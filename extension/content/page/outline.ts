// Reads the live page, without changing or copying it, into blocks of text and the regions that
// hold them. A frame's nodes are of other classes than the page's, so nothing here uses instanceof.

import {
  type Arrival,
  type Form,
  type ListEntry,
  MAX_TEXT_CHARS,
} from "../../generated/protocol.ts";
import { isFrame, readableDocument } from "./frames.ts";
import type { Work } from "./slices.ts";
import { type Cell, Columns, isDataRow, joinCells } from "./tables.ts";
import { flowOf, mayHoldText, pictureInitial } from "./visible.ts";

/** A paragraph, heading, list item, table row or code listing. */
export interface Block {
  text: string;
  linkChars: number;
  region: Region;
  /** The nodes that its words come from. */
  pieces: Text[];
  isCode: boolean;
  /** Set for a table's row: see `Shape`. */
  cells?: number[];
  /** What a site's rule knows of it, beyond what its elements say. */
  form?: Form;
  /** Set for text that came in no node. */
  arrival?: Arrival;
}

/** A block-level element, and the blocks `start..end` inside it. */
export interface Region {
  element: Element;
  parent: Region | null;
  start: number;
  end: number;
  /** Its stretch of the outline's controls. */
  controls: [number, number];
  /** It stays in place as the page scrolls. */
  isFixed: boolean;
  /** The level of the heading that it is, or is in. */
  heading?: number;
  /** Set for a list's entry, with whether the browser draws its bullet or number. */
  entry?: ListEntry & { isDrawn: boolean };
}

export interface Outline {
  blocks: Block[];
  /** Those with text, each before its descendants. The first is the body. */
  regions: Region[];
  /** Buttons, fields, and links and frames that gave no text. */
  controls: Element[];
  /** Shadow roots and the documents of frames, whose changes the page's observer does not see. */
  roots: (ShadowRoot | Document)[];
  /** Reading stopped at a limit. */
  cut: boolean;
}

/** Selectors for what is read otherwise than its tag and style say. */
export interface Exceptions {
  /** Controls to read as text. */
  opens?: string;
  skips?: string;
}

/** Menus are read too, so the limit leaves room for a full-length text beside them. */
const MAX_READ_CHARS = MAX_TEXT_CHARS * 1.25;
const MAX_NODES = 1_000_000;
const NODES_PER_STEP = 128;

/** What an element passes down to its children. */
interface Context {
  region: Region;
  inLink: boolean;
  keepsLines: boolean;
  /** Its spaces and lines are kept exactly. */
  verbatim: boolean;
  isCode: boolean;
  inRow: boolean;
}

/** An element being read, and its children still to come. */
interface Level extends Context {
  children: Iterator<Node>;
  onLeave?: () => void;
  /** The number of the last entry, in a numbered list. */
  count?: number;
}

function* childrenOf(parent: Node): Iterator<Node> {
  for (let child = parent.firstChild; child; child = child.nextSibling) yield child;
}

/** A heading often links to itself. */
function leadsAway(link: Element, region: Region): boolean {
  const target = link.getAttribute("href");
  return target !== null && !(target.startsWith("#") && region.heading);
}

function headingLevel({ localName, role, ariaLevel }: Element): number | undefined {
  if (/^h[1-6]$/.test(localName)) return Number(localName[1]);
  return role === "heading"
    ? Math.min(Math.max(Math.trunc(Number(ariaLevel)) || 2, 1), 6)
    : undefined;
}

function entryOf(item: Element, list: Level, style: CSSStyleDeclaration): Region["entry"] {
  const isDrawn = style.display === "list-item" && style.listStyleType !== "none";
  const parent = item.parentElement;
  if (parent?.localName !== "ol") return { number: null, isDrawn };
  const next = list.count === undefined ? (parent as HTMLOListElement).start : list.count + 1;
  list.count = item.hasAttribute("value") ? (item as HTMLLIElement).value : next;
  return { number: Math.max(list.count, 0), isDrawn };
}

class Reader {
  readonly outline: Outline = { blocks: [], regions: [], controls: [], roots: [], cut: false };
  private readonly stack: Level[] = [];
  private readonly columns = new Columns();
  private text = "";
  private pieces: Text[] = [];
  private linkChars = 0;
  private cells: Cell[] = [];
  /** The text so far is a floated first letter, whose word may go on in the next block. */
  private isInitial = false;
  private charsLeft = MAX_READ_CHARS;

  constructor(private readonly exceptions: Exceptions) {}

  *read(body: Element): Work<Outline> {
    const region = this.openRegion(body, null, false);
    const plain = { inLink: false, keepsLines: false, verbatim: false, isCode: false };
    const top: Level = { children: childrenOf(body), region, inRow: false, ...plain };
    this.stack.push({ ...top, onLeave: () => this.closeRegion(top) });
    for (let nodes = 1, level = this.stack.at(-1); level; nodes++, level = this.stack.at(-1)) {
      if (nodes % NODES_PER_STEP === 0) yield;
      this.outline.cut ||= nodes > MAX_NODES || this.charsLeft <= 0;
      const node: Node | undefined = this.outline.cut ? undefined : level.children.next().value;
      if (!node) this.stack.pop()?.onLeave?.();
      else if (node.nodeType === Node.TEXT_NODE) this.addText(node as Text, level);
      else if (node.nodeType === Node.ELEMENT_NODE) this.enter(node as Element, level);
    }
    return this.outline;
  }

  private addText(node: Text, { verbatim, keepsLines, inLink }: Level): void {
    const raw = node.substringData(0, this.charsLeft);
    const text = verbatim ? raw : raw.replace(keepsLines ? /[^\S\n]+/g : /\s+/g, " ");
    if (!verbatim && text === " " && (this.text === "" || this.isInitial)) return;
    // Space after a floated letter is not drawn, but "A" and "I" may be words of their own.
    this.text += this.isInitial && !/[AI]$/.test(this.text) ? text.trimStart() : text;
    this.isInitial = false;
    if (text !== " ") this.pieces.push(node);
    this.charsLeft -= text.length;
    if (inLink && !verbatim) this.linkChars += text.length;
  }

  private enter(element: Element, outer: Level): void {
    if (element.localName === "br") {
      this.text += "\n";
      return;
    }
    if (!mayHoldText(element)) {
      this.text += pictureInitial(element);
      return;
    }
    const { opens, skips } = this.exceptions;
    if (skips && element.matches(skips)) return;
    const style = getComputedStyle(element);
    let flow = flowOf(element, style, outer.region.heading !== undefined);
    if (flow === "control" && opens && element.matches(opens)) flow = "block";
    if (flow === "unread") return;
    const framed = isFrame(element) ? readableDocument(element) : null;
    if (flow === "control" || framed === undefined) {
      this.outline.controls.push(element);
      return;
    }
    const { region, inLink, keepsLines, verbatim, isCode, inRow } = outer;
    const children = this.renderedChildren(element, framed);
    const level: Level = { children, region, inLink, keepsLines, verbatim, isCode, inRow };
    this.stack.push(level);
    if (element.localName === "a" && leadsAway(element, region)) level.inLink = true;
    if (flow === "block" || framed) this.enterBlock(element, style, level, outer);
    else if (flow === "cell") this.enterCell(element, style, level);
    else if (flow === "initial") level.onLeave = () => this.noteInitial();
    else if (level.inLink && !inLink) level.onLeave = this.noteIfSilent(element);
  }

  private noteInitial(): void {
    this.isInitial = this.text.trim().length <= 3;
    if (this.isInitial) this.text = this.text.trim();
  }

  private noteIfSilent(link: Element): () => void {
    const before = this.charsLeft;
    return () => {
      if (before - this.charsLeft <= 2 && !link.getAttribute("href")?.match(/^#./))
        this.outline.controls.push(link);
    };
  }

  private enterCell(element: Element, style: CSSStyleDeclaration, level: Level): void {
    level.keepsLines = style.whiteSpaceCollapse !== "collapse";
    if (level.verbatim) return;
    if (!level.inRow || element.parentElement !== level.region.element) {
      if (this.text.trim()) this.text += " | ";
      return;
    }
    level.onLeave = () => {
      this.cells.push({ element, text: tidy(this.text).replace(/\n+/g, "\n") });
      this.text = "";
    };
  }

  private enterBlock(
    element: Element,
    style: CSSStyleDeclaration,
    level: Level,
    outer: Level,
  ): void {
    const tag = element.localName;
    level.keepsLines = style.whiteSpaceCollapse !== "collapse";
    if (outer.verbatim || outer.inRow) {
      const gap = outer.verbatim ? "\n" : " ";
      if (!this.text.endsWith(gap)) this.text += gap;
      if (outer.inRow) level.onLeave = () => (this.text += gap);
      return;
    }
    if (!this.isInitial) this.flush(outer);
    level.region = this.openRegion(element, outer.region, style.position === "fixed");
    if (tag === "li") level.region.entry = entryOf(element, outer, style);
    const isListing = tag === "pre" || (tag === "code" && level.keepsLines);
    level.verbatim = isListing || (level.keepsLines && style.whiteSpace === "pre");
    level.isCode = isListing || (level.verbatim && /mono|courier/i.test(style.fontFamily));
    level.inRow = !level.verbatim && style.display === "table-row" && isDataRow(element);
    const noteLink = level.inLink && !outer.inLink ? this.noteIfSilent(element) : undefined;
    level.onLeave = () => {
      noteLink?.();
      this.closeRegion(level);
    };
  }

  private renderedChildren(element: Element, framed: Document | null): Iterator<Node> {
    const root = framed ?? element.shadowRoot;
    if (root) this.outline.roots.push(root);
    if (framed) return [framed.body].values();
    const slotted =
      element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes?.() : [];
    return slotted?.length ? slotted.values() : childrenOf(root ?? element);
  }

  private openRegion(element: Element, parent: Region | null, isFixed: boolean): Region {
    const [at, controls] = [this.outline.blocks.length, this.outline.controls.length];
    const heading = headingLevel(element) ?? parent?.heading;
    const region: Region = {
      element,
      parent,
      start: at,
      end: at,
      controls: [controls, controls],
      isFixed,
      heading,
    };
    this.outline.regions.push(region);
    return region;
  }

  private closeRegion(context: Context): void {
    this.flush(context);
    const { region } = context;
    region.end = this.outline.blocks.length;
    region.controls[1] = this.outline.controls.length;
    // Its descendants were empty too, and are already gone, so it is the last.
    if (region.end === region.start && region.parent) this.outline.regions.pop();
  }

  private flush({ region, verbatim, isCode }: Context): void {
    if (this.text === "" && this.cells.length === 0) return;
    const { text, cells } = this.finishedText(region.element, verbatim);
    const [linkChars, pieces] = [Math.min(this.linkChars, text.length), this.pieces];
    // A lone sign is a permalink or a separator.
    if (/[^\s#¶§|·•]/.test(text))
      this.outline.blocks.push({ text, linkChars, region, pieces, isCode, cells });
    [this.text, this.pieces, this.linkChars, this.cells, this.isInitial] = ["", [], 0, [], false];
  }

  private finishedText(element: Element, verbatim: boolean): Pick<Block, "text" | "cells"> {
    if (verbatim) return { text: this.text.replace(/^\n+/, "").trimEnd() };
    const rest = tidy(this.text);
    if (this.cells.length === 0) return { text: rest };
    return joinCells([...this.columns.place(element, this.cells), ...(rest ? [rest] : [])]);
  }
}

function tidy(text: string): string {
  const spaced = text.replace(/[\u00ad\u200b]/g, "").replace(/ {2,}/g, " ");
  return spaced
    .replace(/ ?\n ?/g, "\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

export function readOutline(body: Element, exceptions: Exceptions = {}): Work<Outline> {
  return new Reader(exceptions).read(body);
}

export function* lineage(region: Region | null): Generator<Region> {
  for (let at = region; at; at = at.parent) yield at;
}
