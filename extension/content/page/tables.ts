// Tells a table's row of data from one that lays out a page, and keeps its cells in their columns.

/** A cell as it was read, with the element that held it. */
export interface Cell {
  element: Element;
  text: string;
}

const MAX_ROW_CHARS = 1500;
const MAX_COLUMNS = 64;
const LAYOUT = "table, pre, h1, h2, h3, h4, h5, h6, ul, ol, nav, iframe, blockquote";

/** Such a row is one line, even where its cells wrap their text in paragraphs. */
export function isDataRow(row: Element): boolean {
  if (row.childElementCount < 2 || row.querySelector(LAYOUT)) return false;
  const wrappers = row.querySelectorAll("p, div").length;
  if (wrappers === 0) return true;
  const filled = [...row.children].filter((cell) => cell.textContent.trim() !== "").length;
  return filled >= 2 && wrappers <= 3 * filled && row.textContent.length <= MAX_ROW_CHARS;
}

export class Columns {
  private group: Element | null = null;
  /** For each column, how many more rows a cell from above covers. */
  private covered: number[] = [];

  /** The text of each column in the next row. What a spanning cell covers is empty. */
  place(row: Element, cells: Cell[]): string[] {
    if (row.parentElement !== this.group) [this.group, this.covered] = [row.parentElement, []];
    const texts: string[] = [];
    for (const { element, text } of cells) {
      while ((this.covered[texts.length] ?? 0) > 0) texts.push("");
      const { colSpan = 1, rowSpan = 1 } = element as HTMLTableCellElement;
      for (let nth = 0; nth < Math.min(colSpan, MAX_COLUMNS); nth++) {
        this.covered[texts.length] = rowSpan;
        texts.push(nth === 0 ? text : "");
      }
    }
    this.covered = this.covered.map((rows) => rows - 1);
    return texts;
  }
}

/** The row as a line, and for each column how many of the pieces between `|` signs it has. */
export function joinCells(texts: string[]): { text: string; cells: number[] } {
  const [first, last] = [texts.findIndex(Boolean), texts.findLastIndex(Boolean)];
  const cells = texts.map((text, at) => (at < first || at > last ? 0 : text.split("|").length));
  const text = texts.slice(first, last + 1).join(" | ");
  return { text: text.replace(/ {2}/g, " "), cells: cells.every((it) => it === 1) ? [] : cells };
}
