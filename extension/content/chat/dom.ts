// Finds things in a chat page by the selector table. Importing this has no side effects.

import { MARKUP } from "../../generated/chat-markup.ts";
import { CHAT_SITES, type Role } from "../../generated/protocol.ts";
import type { Layout, Site } from "./site.ts";

export interface Message {
  role: Role;
  /** The site's message id. */
  id?: string;
  element: Element;
  row: Element;
  /** No selector found it, and its speaker is inferred. */
  isStray?: boolean;
}

export interface Mounted {
  layout: Layout;
  /** In the chat's order, from the visible chat only. */
  messages: Message[];
}

/** The site's own parts: its list of chats, its dialogs, the box to write in. */
export const BESIDE_CHAT = `nav, aside, header, footer, form, dialog, [role="navigation"],
  [role="complementary"], [role="banner"], [role="dialog"], [role="menu"]`;

/** On a host that the registry lacks, the script runs only because the person named it. */
export function currentSite(): Site | undefined {
  const listed = CHAT_SITES.findIndex(({ hosts }) => hosts.includes(location.hostname));
  const at = listed >= 0 ? listed : CHAT_SITES.findIndex(({ hosts }) => hosts.length === 0);
  const [site, markup] = [CHAT_SITES[at], MARKUP[at]];
  return site && markup && { ...site, ...markup };
}

/** Drops those that lie inside an earlier one. Takes elements in document order. */
export function outermost(elements: Iterable<Element>): Element[] {
  const kept: Element[] = [];
  for (const element of elements) if (!kept.at(-1)?.contains(element)) kept.push(element);
  return kept;
}

export function isShown(element: Element): boolean {
  if (element.checkVisibility()) return true;
  const isSeeThrough = getComputedStyle(element).display === "contents";
  return isSeeThrough && !!element.parentElement && isShown(element.parentElement);
}

export function allVisible(site: Site, selector: string): Element[] {
  const found = outermost(document.querySelectorAll(selector)).filter(isShown);
  return found.filter((element) => !site.inactive || !element.closest(site.inactive));
}

export function scrollerOf(row: Element): Element | undefined {
  for (let at = row.parentElement; at; at = at.parentElement) {
    if (/auto|scroll/.test(getComputedStyle(at).overflowY)) return at;
  }
  return undefined;
}

export function selfOrInside(element: Element, selector: string): Element | null {
  return element.matches(selector) ? element : element.querySelector(selector);
}

/** The value of the first of these attributes that is on or inside `element`. */
export function attributeOf(element: Element, names: string[]): string | undefined {
  const values = names.map((name) => selfOrInside(element, `[${name}]`)?.getAttribute(name));
  return values.find((value) => value) ?? undefined;
}

function messagesOf(site: Site, layout: Layout): Message[] {
  const rows = new Set(allVisible(site, layout.row));
  return allVisible(site, `${layout.user.message}, ${layout.assistant.message}`).map((element) => {
    const role = element.matches(layout.user.message) ? "user" : "assistant";
    let row: Element | null = element;
    while (row && !rows.has(row)) row = row.parentElement;
    const rowId = layout.rowId && row?.getAttribute(layout.rowId);
    const id = rowId
      ? `${rowId}:${role}`
      : attributeOf(element, layout.id)?.trim().split(" ").at(-1);
    return { role, id, element, row: row ?? element };
  });
}

/** Uses the newest layout that finds a reply: prompts look alike in several. */
export function findMounted(site: Site): Mounted | undefined {
  let promptsOnly: Mounted | undefined;
  for (const layout of site.layouts) {
    const messages = messagesOf(site, layout);
    if (messages.some(({ role }) => role === "assistant")) return { layout, messages };
    if (messages.length > 0) promptsOnly ??= { layout, messages };
  }
  return promptsOnly;
}

/** The messages that the page shows now. Their ids are those of the stored turns. */
export function mountedTurns(): Message[] {
  const site = currentSite();
  return (site && findMounted(site)?.messages) ?? [];
}

export function findPromptBox(): HTMLElement | null {
  const site = currentSite();
  const boxes = site?.promptBox.map((selector) => allVisible(site, selector).at(-1));
  return boxes?.find((box) => box instanceof HTMLElement) ?? null;
}

/** Empty while the chat has no name. */
export function chatTitle(site: Site): string {
  const heading = site.title && document.querySelector(site.title)?.textContent;
  return (
    document.title.replace(site.titleNoise, "").trim() ||
    heading?.trim() ||
    ""
  ).toWellFormed();
}
