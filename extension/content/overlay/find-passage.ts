// Finds a hit's passage among the messages that a chat page has mounted.

import type { Landing } from "../../shared/tab-messages.ts";
import type { Message } from "../chat/dom.ts";

const BLOCKS = "p, li, pre, tr, h1, h2, h3, h4, h5, h6";
const PIECE = /.{1,24}/gu;

/** The stored text is Markdown and the page's is not, but their letters are the same. */
function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, "");
}

/** The element that holds the most pieces, if it holds `fewest`; of equals, the last. */
function bestHolder(elements: Element[], pieces: string[], fewest: number): Element | undefined {
  let best: Element | undefined;
  let most = Math.max(1, fewest);
  for (const element of elements) {
    const letters = lettersOf(element.textContent);
    const held = pieces.filter((piece) => letters.includes(piece)).length;
    if (held >= most) [best, most] = [element, held];
  }
  return best;
}

export function findPassage(messages: Message[], landing: Landing): Element | undefined {
  const pieces = lettersOf(landing.excerpt).match(PIECE) ?? [];
  const elements = messages.map(({ element }) => element);
  // Some layouts have no ids, and an imported chat's need not be the page's.
  const turn =
    messages.find(({ id }) => id === landing.turnId)?.element ??
    bestHolder(elements, pieces, pieces.length / 2);
  return turn && (bestHolder([...turn.querySelectorAll(BLOCKS)], pieces, 1) ?? turn);
}
