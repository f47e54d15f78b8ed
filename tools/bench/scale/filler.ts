// Runs in a page of the extension, so that a gigabyte of text need not cross into the browser.

import type { NewItem } from "../../../extension/generated/protocol.ts";
import { callEngine } from "../../../extension/shared/call-engine.ts";
import type { Shape } from "./archives.ts";
import { Writer } from "./writer.ts";

const ITEMS_PER_REQUEST = 100;
const VISITS_PER_REQUEST = 2_000;

/** Those numbered from `shape.items` on are visits. */
async function addItems(lexicon: string[], shape: Shape, from: number, to: number): Promise<void> {
  const writer = new Writer(lexicon, shape.chatEvery);
  const make = (number: number): NewItem =>
    number < shape.items ? writer.item(number) : writer.visit(number - shape.items);
  const batch = from < shape.items ? ITEMS_PER_REQUEST : VISITS_PER_REQUEST;
  for (let start = from; start < to; start += batch) {
    const length = Math.min(batch, to - start);
    await callEngine("add", { items: Array.from({ length }, (_, nth) => make(start + nth)) });
  }
}

Object.assign(globalThis, { addItems });
