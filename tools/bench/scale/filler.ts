// Runs in a page of the extension, so that a gigabyte of text need not cross into the browser.

import { callEngine } from "../../../extension/shared/call-engine.ts";
import { Writer } from "./writer.ts";

const BATCH = 100;

async function addItems(
  lexicon: string[],
  chatEvery: number,
  from: number,
  to: number,
): Promise<void> {
  const writer = new Writer(lexicon, chatEvery);
  for (let start = from; start < to; start += BATCH) {
    const length = Math.min(BATCH, to - start);
    await callEngine("add", {
      items: Array.from({ length }, (_, nth) => writer.item(start + nth)),
    });
  }
}

Object.assign(globalThis, { addItems });
