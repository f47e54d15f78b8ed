// Finds the place in the reader that a hit points to.

export interface Place {
  turn?: number;
  /** Where the passage starts and ends in that turn's text, or the item's. */
  at?: number;
  to?: number;
}

/** The text at `offset` inside a block. Markdown's own signs are not shown, so it may be a little too far on. */
function textAt(block: Element, offset: number): Range {
  const range = new Range();
  range.selectNodeContents(block);
  const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  for (let left = offset; texts.nextNode(); left -= texts.currentNode.textContent?.length ?? 0) {
    if (left >= (texts.currentNode.textContent?.length ?? 0)) continue;
    range.setStart(texts.currentNode, left);
    break;
  }
  return range;
}

/** Opens the fold that `element` is in, if any. */
export function unfold(element: Element | null | undefined): void {
  element?.closest("details")?.setAttribute("open", "");
}

/** Flags the passage and scrolls to it; with no passage, to the first match. */
export function showPassage(scroller: HTMLElement, { turn, at, to }: Place): void {
  const part = scroller.querySelector(`[data-part="${turn ?? 0}"]`);
  const start = (block: HTMLElement): number => Number(block.dataset.start);
  const blocks = [...(part?.querySelectorAll<HTMLElement>("[data-start]") ?? [])];
  const block = blocks.findLast((candidate) => start(candidate) <= (at ?? -1));
  const flagged = block ?? (turn === undefined && at === undefined ? undefined : blocks[0]);
  const rest = blocks.filter((later) => start(later) > (at ?? 0) && start(later) < (to ?? 0));
  for (const old of scroller.querySelectorAll("[data-passage]"))
    old.removeAttribute("data-passage");
  for (const each of [flagged, ...rest]) each?.setAttribute("data-passage", "");

  const shown = flagged ?? scroller.querySelector(".prose mark");
  unfold(shown);
  const box = (block ? textAt(block, (at ?? 0) - start(block)) : shown)?.getBoundingClientRect();
  const view = scroller.getBoundingClientRect();
  // A passage that is already well in view leaves the title in view too.
  if (box && (box.top < view.top || box.top > view.top + view.height / 2)) {
    scroller.scrollBy({ top: box.top - view.top - view.height / 4 });
  }
}
