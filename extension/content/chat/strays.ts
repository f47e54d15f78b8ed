// Finds the messages that the selector table misses, as the text that stands among those it finds.

import type { Role } from "../../generated/protocol.ts";
import { allVisible, BESIDE_CHAT, isShown, type Message, type Mounted, scrollerOf } from "./dom.ts";
import { isControl, MESSAGE_CHARS, readableChars } from "./markdown.ts";
import type { Site } from "./site.ts";

function withAncestors(elements: Element[]): Set<Element> {
  const all = new Set<Element>();
  for (const element of elements) {
    for (let at: Element | null = element; at && !all.has(at); at = at.parentElement) all.add(at);
  }
  return all;
}

/** The element that lists the rows. One row alone does not show how far that reaches. */
function listOf(rows: Element[], lacksSpeaker: boolean): Element | undefined {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return undefined;
  if (first === last && lacksSpeaker)
    return scrollerOf(first) ?? first.closest("main") ?? document.body;
  let list = first.parentElement;
  while (list && !list.contains(last)) list = list.parentElement;
  return list ?? undefined;
}

/** Who says what stands between two messages. */
function speakerBetween(before: Message | undefined, after: Message | undefined): Role {
  return before?.role !== "user" && after?.role === "assistant" ? "user" : "assistant";
}

/** `mounted` with the strays among its messages. `foreign` are those of other chats. */
export function withStrays(site: Site, mounted: Mounted, foreign: Message[]): Mounted {
  const { layout, messages } = mounted;
  const missing = (["user", "assistant"] as const).find((role) =>
    messages.every((message) => message.role !== role),
  );
  if (layout.isLoose && !missing) return mounted;
  const known = new Map(messages.map((message, at) => [message.element, at]));
  const knownRows = new Set(messages.map(({ row }) => row));
  const foreignParts = new Set(foreign.flatMap(({ row, element }) => [row, element]));
  const rows = new Set(allVisible(site, layout.row).filter((row) => !foreignParts.has(row)));
  const lacksRows = !messages.some(({ row }) => rows.has(row));
  const holders = withAncestors([...known.keys(), ...rows, ...foreignParts]);
  const boxes = site.promptBox.flatMap((selector) => allVisible(site, selector));
  const all: Message[] = [];
  let next = 0;

  const consider = (element: Element, row: Element | undefined): void => {
    if (!element.textContent.trim() || isControl(element, site) || !isShown(element)) return;
    if (element.matches(BESIDE_CHAT) || (site.inactive && element.matches(site.inactive))) return;
    if (!row && boxes.some((box) => element.contains(box))) return;
    const [before, after] = [messages[next - 1], messages[next]];
    const opensRow = !!row && !!after && after.row === row && before?.row !== row;
    // What opens a prompt's row is its label or its files.
    if (opensRow && after.role === "user") return;
    const role = missing ?? speakerBetween(before, after);
    const ownsRow = !!row && !knownRows.has(row);
    const followsOn = role === "user" ? !!after && (!row || opensRow) : !!before;
    const hasRoom = ownsRow || (followsOn && (row ? !!layout.pairs : lacksRows));
    const isLikely = !!missing && hasRoom;
    if (!row && !followsOn) return;
    if (readableChars(element, site) < (isLikely ? 1 : MESSAGE_CHARS)) return;
    all.push({ role, element, row: row ?? element, isStray: true });
  };
  const visit = (element: Element, outerRow: Element | undefined): void => {
    if (foreignParts.has(element)) return;
    const [at, row] = [known.get(element), rows.has(element) ? element : outerRow];
    if (at !== undefined) {
      all.push(...messages.slice(at, at + 1));
      next = at + 1;
    } else if (holders.has(element) && (row !== element || knownRows.has(element))) {
      for (const child of element.children) visit(child, row);
    } else consider(element, row);
  };
  const list = listOf([...(lacksRows ? knownRows : rows)], !!missing);
  const holdsAll = !!list && messages.every(({ element }) => list.contains(element));
  visit(holdsAll ? list : document.body, undefined);
  return { layout, messages: all };
}
