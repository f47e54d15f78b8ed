// Says what each chosen paragraph is: a heading, a quotation, code, a table's row, a list's entry.

import type { Form, Shape } from "../../generated/protocol.ts";
import type { Block, Region } from "./outline.ts";
import type { Work } from "./slices.ts";

const BLOCKS_PER_STEP = 256;
/** A list without bullets whose entries are longer than this lays out posts or cards. */
const MAX_PLAIN_ENTRY_BLOCKS = 2;

/** What lies around a region. */
interface Nesting {
  depth: number;
  item?: Region;
  isQuote: boolean;
}

function tableOf(block: Block | undefined): Element | null | undefined {
  const group = block?.cells && block.region.element.parentElement;
  return group?.closest("table") ?? group;
}

function shapeOf(block: Block, before: Block | undefined, isQuote: boolean): Shape | undefined {
  const { region, cells } = block;
  if (block.isCode) return { type: "code", continues: false };
  if (cells) {
    const header = [...region.element.children].every(
      (cell) => cell.matches("th, thead *, [role=columnheader]") || cell.textContent.trim() === "",
    );
    return { type: "row", continues: tableOf(before) === tableOf(block), header, cells };
  }
  if (region.heading) return { type: "heading", level: region.heading };
  return isQuote ? { type: "quote" } : undefined;
}

function nestingOf(region: Region, known: Map<Region | null, Nesting>): Nesting {
  const unknown: Region[] = [];
  let at: Region | null = region;
  for (; at && !known.has(at); at = at.parent) unknown.push(at);
  let nesting = known.get(at) ?? { depth: 0, isQuote: false };
  for (const inner of unknown.reverse()) {
    const { entry, start, end, element } = inner;
    if (entry && (entry.isDrawn || end - start <= MAX_PLAIN_ENTRY_BLOCKS))
      nesting = { ...nesting, depth: nesting.depth + 1, item: inner };
    if (element.localName === "blockquote") nesting = { ...nesting, isQuote: true };
    known.set(inner, nesting);
  }
  return nesting;
}

/** One for each paragraph of the blocks, as blank lines part them. */
export function* formsOf(blocks: Block[]): Work<Form[]> {
  const [forms, known, opened] = [
    [] as Form[],
    new Map<Region | null, Nesting>(),
    new Set<Region>(),
  ];
  for (const [at, block] of blocks.entries()) {
    if (at % BLOCKS_PER_STEP === 0) yield;
    const { depth, item, isQuote } = nestingOf(block.region, known);
    const shape = shapeOf(block, blocks[at - 1], isQuote);
    const form: Form = { ...(depth > 0 && { depth }), ...(shape && { shape }), ...block.form };
    const entry = item?.entry && !opened.has(item) && { entry: { number: item.entry.number } };
    if (item) opened.add(item);
    forms.push({ ...form, ...entry });
    const further: Form = block.isCode
      ? { ...form, shape: { type: "code", continues: true } }
      : form;
    for (let more = block.text.split("\n\n").length - 1; more > 0; more--) forms.push(further);
  }
  return forms;
}
