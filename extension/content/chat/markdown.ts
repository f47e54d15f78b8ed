// Turns a rendered message back into Markdown. Structure, code, maths and link targets are kept;
// bold and italics are not, so that a phrase reads the same in the archive as on the page.

import { isShown, outermost } from "./dom.ts";
import type { Site } from "./site.ts";

/** Labels, dates and the names of files come to less than this. */
export const MESSAGE_CHARS = 200;

/** A button that holds a paragraph is a prompt that can be unfolded. */
const CONTROLS = `script, style, noscript, template, svg, button:not(:has(p)), textarea, input, select, time, [hidden],
  [role="button"], [role="toolbar"], [role="separator"]:not(hr), [aria-hidden="true"], .sr-only`;
/** A prompt being edited is a draft. In a reply, code and documents are editable too. */
export const DRAFT = '[contenteditable="true"]';
const MATHS = ".katex, [data-math], math";
const DISPLAY_MATHS = '.katex-display, .math-block, [display="block"]';
const PARAGRAPHS =
  /^(p|div|section|article|header|footer|figure|figcaption|details|summary|d[ltd])$/;
const ICON_GLYPHS = /[\ue000-\uf8ff\u200b]/g;
/** Stands where a long listing is only partly in the page. */
const ELISION = "⋯";

/** Collects blocks. Inline text gathers until something ends its paragraph. */
class Blocks {
  private readonly done: string[] = [];
  private inline = "";

  constructor(private readonly typed: boolean) {}

  write(text: string): void {
    this.inline += text;
  }

  add(block = ""): void {
    const paragraph = this.typed ? tidyTyped(this.inline) : tidyRendered(this.inline);
    this.done.push(...[paragraph, block].filter((text) => text));
    this.inline = "";
  }

  finish(): string[] {
    this.add();
    return this.done;
  }
}

/** Text that only looks like Markdown stays text. */
function tidyRendered(text: string): string {
  const lines = text.split("\n").map((line) => line.trim().replace(/ {2,}/g, " "));
  return lines
    .join("\n")
    .trim()
    .replace(/^(?=#{1,6} |>|```|~~~)/gm, "\\");
}

/** A prompt keeps its lines and indentation, and inside a fence everything. */
function tidyTyped(text: string): string {
  const tidy = (part: string): string =>
    part
      .replace(/(?<=\S)[^\S\n]+/g, " ")
      .replace(/^[^\S\n]+$| $/gm, "")
      .replace(/\n{3,}/g, "\n\n");
  const parts = text.split("```").map((part, at) => (at % 2 === 1 ? part : tidy(part)));
  return parts.join("```").trim();
}

function fenceFor(code: string, shortest: number): string {
  const runs = code.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), shortest));
}

function linesOf(node: Node): string {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  if (node.matches("button, script, style")) return "";
  return node.localName === "br" ? "\n" : [...node.childNodes].map(linesOf).join("");
}

function languageOf(block: Element, listing: Element): string {
  const declared =
    block.querySelector("[data-language]")?.getAttribute("data-language") ??
    /language-(\S+)/.exec(listing.className)?.[1];
  const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && !texts.currentNode.textContent?.trim());
  const first = texts.currentNode;
  const isLabel = !listing.contains(first) && !first.parentElement?.closest("button");
  const name = declared ?? (isLabel ? first.textContent : "")?.trim() ?? "";
  return /^[\w+#.-]{1,24}$/.test(name) ? name.toLowerCase() : "";
}

/** CodeMirror and Monaco have an element for each line. Monaco's are in order only on screen. */
function editorLines(block: Element): string[] {
  const top = ({ style }: HTMLElement): number => Number.parseFloat(style.top) || 0;
  return [...block.querySelectorAll<HTMLElement>(".cm-line, .cm-gap, .view-line")]
    .sort((one, other) => top(one) - top(other))
    .map((line) => (line.matches(".cm-gap") ? ELISION : line.textContent.replaceAll("\xa0", " ")));
}

function codeBlock(block: Element): string {
  const listing =
    block.querySelector("code") ?? block.querySelector(".cm-content, .view-lines, pre") ?? block;
  const lines = editorLines(block);
  const code = (lines.length > 0 ? lines.join("\n") : linesOf(listing)).trimEnd();
  const fence = fenceFor(code, 3);
  return code && `${fence}${languageOf(block, listing)}\n${code}\n${fence}`;
}

function inlineCode(code: string): string {
  const fence = fenceFor(code, 1);
  const pad = fence.length > 1 ? " " : "";
  return code && `${fence}${pad}${code}${pad}${fence}`;
}

class Converter {
  private readonly stripped: string;

  constructor(
    private readonly site: Site,
    private readonly typed: boolean,
  ) {
    const { strip, wordsInControl } = site;
    const controls = wordsInControl ? `:is(${CONTROLS}):not(${wordsInControl})` : CONTROLS;
    this.stripped = [controls, strip, ...(typed ? [DRAFT] : [])].join();
  }

  piecesOf(node: Node): Text[] {
    if (node instanceof Text) return node.data.trim() === "" ? [] : [node];
    const isRead = (child: Node): boolean =>
      !(child instanceof Element && child.matches(this.stripped));
    return [...node.childNodes].filter(isRead).flatMap((child) => this.piecesOf(child));
  }

  blocksOf(element: Element): string[] {
    const blocks = new Blocks(this.typed);
    this.children(element, blocks);
    return blocks.finish();
  }

  private lineOf(element: Element): string {
    return this.blocksOf(element).join(" ").replaceAll("\n", " ");
  }

  private children(element: Element, out: Blocks): void {
    for (const child of element.childNodes) {
      if (child instanceof Element) this.element(child, out);
      else if (child instanceof Text) {
        const text = child.data.replace(ICON_GLYPHS, "");
        out.write(this.typed ? text : text.replace(/\s+/g, " ").replaceAll("](", "]\\("));
      }
    }
  }

  private element(element: Element, out: Blocks): void {
    const { site } = this;
    const tag = element.localName;
    const is = (selector?: string): boolean => !!selector && element.matches(selector);
    if (is(this.stripped)) return;
    if (is(MATHS)) this.maths(element, out);
    else if (tag === "pre" || is(site.codeBlock)) out.add(codeBlock(element));
    else if (tag === "code" || is(site.inlineCode)) out.write(inlineCode(element.textContent));
    // The site pads each line with a space.
    else if (is(site.promptLine)) out.write(`${element.textContent.replace(/^ /, "")}\n`);
    else if (tag === "br") out.write("\n");
    else if (tag === "hr") out.add("---");
    else if (element instanceof HTMLAnchorElement) out.write(this.link(element));
    else if (element instanceof HTMLTableElement) out.add(this.table(element));
    else if (tag === "ul" || tag === "ol") out.add(this.list(element));
    else if (tag === "blockquote")
      out.add(this.blocksOf(element).join("\n\n").replace(/^/gm, "> "));
    else if (/^h[1-6]$/.test(tag)) out.add(`${"#".repeat(Number(tag[1]))} ${this.lineOf(element)}`);
    else if (PARAGRAPHS.test(tag)) out.add(this.blocksOf(element).join("\n\n"));
    else this.children(element, out);
  }

  /** KaTeX holds each formula up to three times; one of them is the source. */
  private maths(element: Element, out: Blocks): void {
    const annotation = element.querySelector('annotation[encoding="application/x-tex"]');
    const tex = (element.getAttribute("data-math") ?? (annotation ?? element).textContent).trim();
    if (element.closest(DISPLAY_MATHS) ?? element.querySelector(DISPLAY_MATHS))
      out.add(`$$\n${tex}\n$$`);
    else out.write(`$${tex}$`);
  }

  private link(link: HTMLAnchorElement): string {
    const label = this.lineOf(link);
    if (!/^(https?|mailto):/.test(link.href)) return label;
    const target = link.href.replaceAll("(", "%28").replaceAll(")", "%29");
    return label && `[${label.replace(/[[\]]/g, "\\$&")}](${target})`;
  }

  private list(list: Element): string {
    const items = outermost(list.querySelectorAll("li")).map((item, at) => {
      const marker = list instanceof HTMLOListElement ? `${list.start + at}. ` : "- ";
      const box = item.querySelector<HTMLInputElement>('input[type="checkbox"]');
      const tick = box?.closest("li") === item ? (box.checked ? "[x] " : "[ ] ") : "";
      const text = this.blocksOf(item).join("\n");
      return marker + tick + text.replace(/\n(?!\n)/g, `\n${" ".repeat(marker.length)}`);
    });
    return items.join("\n");
  }

  private table(table: HTMLTableElement): string {
    const [head, ...body] = [...table.rows].map((row) =>
      [...row.cells].map((cell) => this.lineOf(cell).replaceAll("|", "\\|")),
    );
    const rows = head ? [head, head.map(() => "---"), ...body] : [];
    return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  }
}

/** `typed` is for a prompt, which keeps its spaces and lines. */
export function toMarkdown(bodies: Element[], typed: boolean, site: Site): string {
  const converter = new Converter(site, typed);
  const blocks = bodies.flatMap((body) => converter.blocksOf(body));
  return blocks.join("\n\n").toWellFormed();
}

/** The nodes that the words are in, without labels and controls. */
export function piecesOf(bodies: Element[], typed: boolean, site: Site): Text[] {
  const converter = new Converter(site, typed);
  return bodies.flatMap((body) => converter.piecesOf(body));
}

export function isControl(element: Element, site: Site): boolean {
  return element.matches(`${CONTROLS}, ${DRAFT}, ${site.strip}`);
}

/** How much there is to read in `element`, outside its parts `besides`. */
export function readableChars(element: Element, site: Site, besides: Element[] = []): number {
  const counts = (piece: Text): boolean =>
    !besides.some((part) => part.contains(piece)) && isShown(piece.parentElement ?? element);
  const pieces = piecesOf([element], true, site).filter(counts);
  return pieces.reduce((sum, { data }) => sum + data.replace(ICON_GLYPHS, "").trim().length, 0);
}
