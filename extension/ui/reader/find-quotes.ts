// Finds highlights' quotations in the text on show. A note stores no position, only the words.

/** When a quotation is not there whole, a shorter line of it could be anywhere by chance. */
const FEWEST_CHARS_ALONE = 16;

/** A page and its stored copy differ in spacing, and in capitals that were only its styling. */
function squeezed(text: string): string {
  const lower = (capital: string): string => capital.toLowerCase().slice(0, capital.length);
  return text.replace(/\s+/g, "").replace(/\p{Lu}/gu, lower);
}

/** Where the `nth` character that is not a space stands. */
function offsetOf(text: string, nth: number): number {
  let left = nth;
  for (const { 0: word, index } of text.matchAll(/\S+/g)) {
    if (left < word.length) return index + left;
    left -= word.length;
  }
  return text.length;
}

/** For each quotation, given as lines, the ranges of those that are in `root`. */
export function findQuotes(root: Element, quotes: string[][]): Range[][] {
  if (quotes.every((lines) => lines.length === 0)) return quotes.map(() => []);
  const nodes: { node: Text; start: number }[] = [];
  let text = "";
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    if (!node.parentElement?.matches("[data-start], [data-start] :not(button, button *)")) continue;
    nodes.push({ node, start: text.length });
    text += squeezed(node.data);
  }

  function rangeOf(from: number, length: number): Range {
    const range = new Range();
    const last = from + length - 1;
    const [a, b] = [from, last].map((at) => nodes.findLast(({ start }) => start <= at));
    if (a) range.setStart(a.node, offsetOf(a.node.data, from - a.start));
    if (b) range.setEnd(b.node, offsetOf(b.node.data, last - b.start) + 1);
    return range;
  }

  return quotes.map((quote) => {
    const lines = quote.map(squeezed).filter(Boolean);
    const whole = text.indexOf(lines.join(""));
    if (lines.length > 0 && whole >= 0) return [rangeOf(whole, lines.join("").length)];
    let from = 0;
    return lines.flatMap((line) => {
      const at = line.length < FEWEST_CHARS_ALONE ? -1 : text.indexOf(line, from);
      if (at < 0) return [];
      from = at + line.length;
      return [rangeOf(at, line.length)];
    });
  });
}
