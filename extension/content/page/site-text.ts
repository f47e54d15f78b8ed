// What a site's own rule reads in a page, in place of the general extractor's choice.

import type { Form } from "../../generated/protocol.ts";
import type { Block } from "./outline.ts";
import type { Selection } from "./select.ts";
import type { Work } from "./slices.ts";

export interface SiteText extends Selection {
  /** In place of the document's, which may lag behind or count notifications. */
  title?: string;
  /** Adds what the rule has missed. A rule without it spares the page the general extractor. */
  completed?(general: Selection): Selection;
}

/**
 * `stale`: the page still shows what belongs to another address. `unmatched`: the address is the
 * rule's, but the page is not drawn yet or the site has changed.
 */
export type SiteReading = SiteText | "stale" | "unmatched" | undefined;

export interface Site {
  /** Names the thread or video that an address leads to. */
  nameAt(url: URL): string | undefined;
  read(name: string | undefined): Work<SiteReading>;
}

export function lineOf(element: Element | null | undefined): string {
  return element?.textContent.replace(/\s+/g, " ").trim() ?? "";
}

function textNodesOf(element: Element): Text[] {
  const [walker, nodes] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), [] as Text[]];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes.filter(({ data }) => data.trim() !== "");
}

/** A block that the page does not draw as such. It appeared when the text of `element` did. */
export function madeBlock(text: string, element: Element, form: Form, pieces?: Text[]): Block {
  const region = { element, parent: null, start: 0, end: 0, isFixed: false };
  return {
    text,
    form,
    pieces: pieces ?? textNodesOf(element),
    region: { ...region, controls: [0, 0] },
    linkChars: 0,
    isCode: false,
  };
}

/** The day in a timestamp, or in UTC of a count of milliseconds. Unlike "2h ago", it stays. */
export function dayOf(time: string | null | undefined): string {
  const stamp = /^\d{12,13}$/.test(time ?? "") ? new Date(Number(time)).toISOString() : time;
  return stamp?.match(/\d{4}-\d\d-\d\d/)?.[0] ?? "";
}
