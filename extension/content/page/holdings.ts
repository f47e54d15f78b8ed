// Measures what a block or a region holds: prose, links, code, prices and things to press.

import type { Block, Outline, Region } from "./outline.ts";

/** Text shorter than this is a label or a link rather than prose. */
const PROSE_CHARS = 40;
/** A link this long could be a headline. */
const HEADLINE_CHARS = 15;
/** A sum with its currency, or a line that ends in a bare figure as on a bill of fare. */
const PRICE =
  /\p{Sc} ?\d|\d ?(?:\p{Sc}|円|元|kr\b|zł|CHF)|(?:^|[,.…–—|-] ?)\d{1,3}(?:[.,]\d\d?)?$/u;

export function tagOf(block: Block): string {
  return block.region.element.localName;
}

export function ownChars({ text, linkChars }: Block): number {
  return text.length - linkChars;
}

export function isLinks({ text, linkChars }: Block): boolean {
  return linkChars > text.length * 0.7;
}

export function proseChars(block: Block): number {
  return ownChars(block) >= PROSE_CHARS && !isLinks(block) ? ownChars(block) : 0;
}

export function isHeading(block: Block | undefined): boolean {
  return block?.region.heading !== undefined;
}

export function endsSentence({ text }: Block): boolean {
  return /[.!?。！？…]["”’)]?$/.test(text.slice(-2));
}

export function isPriced(block: Block): boolean {
  return block.text.length < 4 * PROSE_CHARS && !isLinks(block) && PRICE.test(block.text);
}

/** A listing, or a table's row that is more than links. */
export function isData(block: Block): boolean {
  return block.isCode || (block.cells !== undefined && !isLinks(block));
}

export type Measure = (region: Region) => number;

/** Returns the sum of `value` over any region's blocks, in constant time. */
export function summed(blocks: Block[], value: (block: Block) => number | boolean): Measure {
  const before = new Float64Array(blocks.length + 1);
  blocks.forEach((block, at) => {
    before[at + 1] = (before[at] ?? 0) + Number(value(block));
  });
  return ({ start, end }) => (before[end] ?? 0) - (before[start] ?? 0);
}

export class Holdings {
  readonly chars: Measure;
  readonly ownChars: Measure;
  readonly prose: Measure;
  readonly dataChars: Measure;
  readonly headlines: Measure;

  constructor(private readonly outline: Outline) {
    const { blocks } = outline;
    this.chars = summed(blocks, (block) => block.text.length);
    this.ownChars = summed(blocks, ownChars);
    this.prose = summed(blocks, proseChars);
    this.dataChars = summed(blocks, (block) => (isData(block) ? block.text.length : 0));
    this.headlines = summed(blocks, (it) => isLinks(it) && it.text.length >= HEADLINE_CHARS);
  }

  blocks({ start, end }: Region): Block[] {
    return this.outline.blocks.slice(start, end);
  }

  first({ start }: Region): Block | undefined {
    return this.outline.blocks[start];
  }

  /** Buttons, fields, and links and frames that show no text. */
  controls({ controls }: Region): Element[] {
    return this.outline.controls.slice(...controls);
  }

  /** Its text, and that of its buttons. */
  wording(region: Region): string {
    const buttons = this.controls(region).filter(({ localName }) => localName === "button");
    const texts = this.blocks(region).map(({ text }) => text);
    return [...texts, ...buttons.map(({ textContent }) => textContent)].join(" ");
  }
}
