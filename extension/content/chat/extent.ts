// Works out where the mounted rows lie in the whole chat: from their numbers where the site gives
// them, and otherwise from the empty space that stands in for unmounted rows.

import { allVisible, attributeOf, type Mounted, scrollerOf, selfOrInside } from "./dom.ts";
import type { Layout, Site } from "./site.ts";

/** More empty space than this could hold a message. */
const MARGIN_PX = 200;

export interface Extent {
  /** Rows before which some may be missing, the first included. */
  afterGap: Set<Element>;
  reachesEnd: boolean;
  /** Grows as the user goes back through the chat; only its order means anything. */
  fromEnd: number;
}

function positionOf(row: Element, { position }: Layout): number | undefined {
  const digits = attributeOf(row, position?.attributes ?? [])?.match(/\d+$/);
  return digits ? Number(digits[0]) : undefined;
}

function rowsAfter(row: Element): number | undefined {
  const item = selfOrInside(row, "[aria-setsize][aria-posinset]");
  return item ? Number(item.ariaSetSize) - Number(item.ariaPosInSet) : undefined;
}

/** How far the scroller is from its top. In a reversed one `scrollTop` counts from the bottom. */
function scrolledBy(scroller: Element): number {
  const reversed = getComputedStyle(scroller).flexDirection === "column-reverse";
  return scroller.scrollTop + (reversed ? scroller.scrollHeight - scroller.clientHeight : 0);
}

function follows(row: Element, previous: Element, layout: Layout): boolean {
  if (layout.isLoose) return true;
  const [at, before] = [positionOf(row, layout), positionOf(previous, layout)];
  if (at !== undefined && before !== undefined) return at <= before + 1;
  const [box, boxBefore] = [row.getBoundingClientRect(), previous.getBoundingClientRect()];
  return box.height === 0 || boxBefore.height === 0 || box.top - boxBefore.bottom < MARGIN_PX;
}

export function measureExtent(site: Site, { layout, messages }: Mounted): Extent {
  const withMessage = new Set(messages.map(({ row }) => row));
  // Some layouts leave an emptied row in place of one that scrolled away.
  const isFilled = (row: Element): boolean =>
    withMessage.has(row) || !!row.querySelector("img") || row.textContent.trim() !== "";
  const marked = allVisible(site, layout.row).filter(isFilled);
  const rows = marked.length >= withMessage.size ? marked : [...withMessage];
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return { afterGap: new Set(), reachesEnd: false, fromEnd: 0 };

  const named = layout.scroller ? first.closest(layout.scroller) : null;
  const scroller = named ?? scrollerOf(first) ?? first.closest("main") ?? document.body;
  const scrolled = scrolledBy(scroller);
  const contentTop = scroller.getBoundingClientRect().top - scrolled;
  if (layout.rowsPerLoad) {
    // After a full load there may be more, unless reaching the top brought none.
    const mayHaveOlder = rows.length % layout.rowsPerLoad === 0 && scrolled > MARGIN_PX;
    return { afterGap: new Set(mayHaveOlder ? [first] : []), reachesEnd: true, fromEnd: 0 };
  }

  const above = first.getBoundingClientRect().top - contentTop;
  const below = contentTop + scroller.scrollHeight - last.getBoundingClientRect().bottom;
  const overflows = scroller.scrollHeight > scroller.clientHeight;
  const position = positionOf(first, layout);
  const starts =
    position === undefined
      ? above < MARGIN_PX || (!overflows && scroller.scrollHeight <= innerHeight)
      : position <= (layout.position?.first ?? 0);

  const afterGap = new Set<Element>();
  let gap = !starts;
  rows.forEach((row, at) => {
    const previous = rows[at - 1];
    gap ||= !!previous && !follows(row, previous, layout);
    if (!withMessage.has(row)) return;
    if (gap) afterGap.add(row);
    gap = false;
  });
  const after = rowsAfter(last);
  // Sites leave up to a screen of room under the last reply, for the next one to stream into.
  const reachesEnd = after === undefined ? below < innerHeight + MARGIN_PX : after <= 0;
  return { afterGap, reachesEnd, fromEnd: position === undefined ? below : -position };
}
