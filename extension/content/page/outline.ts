// Reads the live page, without changing or copying it, into blocks of text and the regions that
// hold them. This is the only part of extraction whose cost grows with the page.

import { MAX_TEXT_CHARS } from "../../generated/protocol.ts";
import type { Work } from "./slices.ts";

/** A paragraph, heading, list item, table row or code listing. */
export interface Block {
  text: string;
  linkChars: number;
  region: Region;
  /** The nodes that its words come from. */
  pieces: Text[];
}

/** A block-level element, and the blocks `start..end` inside it. */
export interface Region {
  element: Element;
  parent: Region | null;
  start: number;
  end: number;
}

export interface Outline {
  blocks: Block[];
  /** Those with text, each before its descendants. The first is the body. */
  regions: Region[];
  shadowRoots: ShadowRoot[];
  /** Reading stopped at a limit. */
  cut: boolean;
}

/** Menus are read too, so the limit leaves room for a full-length text beside them. */
const MAX_READ_CHARS = MAX_TEXT_CHARS * 1.25;
const MAX_NODES = 1_000_000;
const NODES_PER_STEP = 128;

const NO_TEXT = new Set(
  `script style noscript template svg canvas iframe object video audio img picture rt
  input textarea select datalist output button`.split(/\s+/),
);
/** Some code editors take keys in a hidden field and draw the text in plain elements. */
const EDITABLE = `[contenteditable]:not([contenteditable=false]), [role=textbox], [role=searchbox],
  .monaco-editor, .CodeMirror, .ace_editor, .xterm`;
const DECORATION = `.sr-only, .visually-hidden, .screen-reader-text, .headerlink, .mw-editsection,
  .linenos, .line-number`;
const UNREAD = `${EDITABLE}, ${DECORATION}`;
/** Hidden, but one click away. */
const FOLDED = "[role=tabpanel], [hidden=until-found], .tabbed-block, .tab-pane";

/** An element being read: its children still to come, and what it passes down to them. */
interface Frame {
  children: Iterator<Node>;
  region: Region;
  opensRegion: boolean;
  inLink: boolean;
  keepsLines: boolean;
  inCode: boolean;
}

function* childrenOf(parent: Node): Iterator<Node> {
  for (let child = parent.firstChild; child; child = child.nextSibling) yield child;
}

function isHeading({ element }: Region): boolean {
  return element instanceof HTMLHeadingElement;
}

/** A heading often links to itself. */
function leadsAway(link: Element, region: Region): boolean {
  const target = link.getAttribute("href");
  return target !== null && !(target.startsWith("#") && isHeading(region));
}

class Reader {
  readonly outline: Outline = { blocks: [], regions: [], shadowRoots: [], cut: false };
  private readonly stack: Frame[] = [];
  private text = "";
  private pieces: Text[] = [];
  private linkChars = 0;
  private charsLeft = MAX_READ_CHARS;

  *read(body: Element): Work<Outline> {
    const region = this.openRegion(body, null);
    const inherited = { inLink: false, keepsLines: false, inCode: false };
    this.stack.push({ children: childrenOf(body), region, opensRegion: true, ...inherited });
    for (let nodes = 1, frame = this.stack.at(-1); frame; nodes++, frame = this.stack.at(-1)) {
      if (nodes % NODES_PER_STEP === 0) yield;
      this.outline.cut ||= nodes > MAX_NODES || this.charsLeft <= 0;
      const node: Node | undefined = this.outline.cut ? undefined : frame.children.next().value;
      if (!node) this.leave(frame);
      else if (node.nodeType === Node.TEXT_NODE) this.addText(node as Text, frame);
      else if (node.nodeType === Node.ELEMENT_NODE) this.enter(node as Element, frame);
    }
    return this.outline;
  }

  private addText(node: Text, { inCode, keepsLines, inLink }: Frame): void {
    const raw = node.substringData(0, this.charsLeft);
    const text = inCode ? raw : raw.replace(keepsLines ? /[^\S\n]+/g : /\s+/g, " ");
    if (!inCode && text === " " && this.text === "") return;
    this.text += text;
    if (text !== " ") this.pieces.push(node);
    this.charsLeft -= text.length;
    if (inLink && !inCode) this.linkChars += text.length;
  }

  private enter(element: Element, outer: Frame): void {
    const tag = element.localName;
    if (tag === "br") {
      this.text += "\n";
      return;
    }
    // An accordion's headings are buttons.
    if (NO_TEXT.has(tag) && !(tag === "button" && isHeading(outer.region))) return;
    if (element.hasAttributes() && element.matches(UNREAD)) return;
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none" && !element.matches(FOLDED)) return;
    const inline = /^(inline|contents|math|ruby)/.test(display) || element instanceof MathMLElement;
    if (inline && element.ariaHidden === "true" && display !== "contents") return;

    const isCell = display === "table-cell";
    const breaks = !inline && !isCell;
    if (outer.inCode && breaks && !this.text.endsWith("\n")) this.text += "\n";
    if (!outer.inCode && isCell && this.text.trim()) this.text += " | ";
    const opensRegion = breaks && !outer.inCode;
    if (opensRegion) this.flush(outer);
    this.stack.push({
      children: this.renderedChildren(element),
      region: opensRegion ? this.openRegion(element, outer.region) : outer.region,
      opensRegion,
      inLink: outer.inLink || (tag === "a" && leadsAway(element, outer.region)),
      keepsLines: inline ? outer.keepsLines : style.whiteSpaceCollapse !== "collapse",
      inCode: outer.inCode || tag === "pre" || (breaks && style.whiteSpace === "pre"),
    });
  }

  private renderedChildren(element: Element): Iterator<Node> {
    if (element.shadowRoot) this.outline.shadowRoots.push(element.shadowRoot);
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return slotted.length > 0 ? slotted.values() : childrenOf(element.shadowRoot ?? element);
  }

  private openRegion(element: Element, parent: Region | null): Region {
    const at = this.outline.blocks.length;
    const region = { element, parent, start: at, end: at };
    this.outline.regions.push(region);
    return region;
  }

  private leave(frame: Frame): void {
    this.stack.pop();
    if (!frame.opensRegion) return;
    this.flush(frame);
    const { region } = frame;
    region.end = this.outline.blocks.length;
    // Its descendants were empty too, and are already gone, so it is the last.
    if (region.end === region.start && region.parent) this.outline.regions.pop();
  }

  private flush({ region, inCode }: Frame): void {
    if (this.text === "") return;
    const text = inCode ? this.text.replace(/^\n+/, "").trimEnd() : tidy(this.text);
    const linkChars = Math.min(this.linkChars, text.length);
    const { pieces } = this;
    // A lone sign is a permalink or a separator.
    if (/[^\s#¶§|·•]/.test(text)) this.outline.blocks.push({ text, linkChars, region, pieces });
    this.text = "";
    this.pieces = [];
    this.linkChars = 0;
  }
}

function tidy(text: string): string {
  const spaced = text.replace(/[\u00ad\u200b]/g, "").replace(/ {2,}/g, " ");
  return spaced
    .replace(/ ?\n ?/g, "\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

export function readOutline(body: Element): Work<Outline> {
  return new Reader().read(body);
}
