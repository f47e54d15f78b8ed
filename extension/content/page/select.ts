// Chooses the blocks that are a page's main text.
//
// The *core* is the region that most directly holds the most prose. The main text is the core,
// widened to whichever ancestor adds much more text than links, less the furniture inside it.
// An article is then trimmed of captions, teasers and comments; docs, forums and tables are not.

import { type Part, partOf } from "./furniture.ts";
import type { Block, Outline, Region } from "./outline.ts";
import type { Work } from "./slices.ts";

/** Text shorter than this is a label or a link rather than prose. */
const PROSE_CHARS = 40;
/** A block counts in full for the region around it, and less for each one further out. */
const SHARES = [1, 1, 0.6, 0.4, 0.25];
/** How much of its prose counts when a region looks like something other than content. */
const DOUBT = 0.2;
/** A page with less prose in its core is not treated as an article, whatever it declares. */
const ARTICLE_CHARS = 400;
/** How much an ancestor must add to replace the core. */
const ARTICLE_GAIN = 1.3;
const OTHER_GAIN = 1.02;
const REGIONS_PER_STEP = 256;

function ownChars({ text, linkChars }: Block): number {
  return text.length - linkChars;
}

function proseChars(block: Block): number {
  return ownChars(block) >= PROSE_CHARS && !isLinks(block) ? ownChars(block) : 0;
}

function isLinks({ text, linkChars }: Block): boolean {
  return linkChars > text.length * 0.7;
}

/** Returns the sum of `value` over any region's blocks, in constant time. */
function summed(blocks: Block[], value: (block: Block) => number): (region: Region) => number {
  const before = new Float64Array(blocks.length + 1);
  blocks.forEach((block, at) => {
    before[at + 1] = (before[at] ?? 0) + value(block);
  });
  return ({ start, end }) => (before[end] ?? 0) - (before[start] ?? 0);
}

function* lineage(region: Region | null): Generator<Region> {
  for (let at = region; at; at = at.parent) yield at;
}

/** The regions that have a telling name, or lie inside one that has, with all that they are. */
function* partsOf(
  regions: Region[],
  isWrapper: (region: Region, part: Part) => boolean,
): Work<Map<Region | null, Part>> {
  const parts = new Map<Region | null, Part>();
  for (const [count, region] of regions.entries()) {
    if (count % REGIONS_PER_STEP === 0) yield;
    const outer = parts.get(region.parent);
    const own = outer === "furniture" ? undefined : partOf(region.element);
    const part = own && !isWrapper(region, own) ? own : outer;
    if (part) parts.set(region, part);
  }
  return parts;
}

function* findCore({ blocks, regions }: Outline, body: Region): Work<Region> {
  const prose = summed(blocks, proseChars);
  const holdsMost = (region: Region, part: Part): boolean =>
    part !== "comments" && prose(region) > prose(body) / 2;
  const parts = yield* partsOf(regions, holdsMost);
  const scores = new Map<Region, number>();
  for (const block of blocks) {
    const chars = proseChars(block) * (parts.has(block.region) ? DOUBT : 1);
    let region: Region | null = block.region;
    for (let level = 0; chars > 0 && region && level < SHARES.length; level++) {
      scores.set(region, (scores.get(region) ?? 0) + chars * (SHARES[level] ?? 0));
      region = region.parent;
    }
  }
  let core = body;
  for (const [region, score] of scores) if (score > (scores.get(core) ?? 0)) core = region;
  return core;
}

function widen(core: Region, worth: (region: Region) => number, gain: number): Region {
  let best = core;
  for (const region of lineage(core.parent)) if (worth(region) > worth(best) * gain) best = region;
  return best;
}

/** Drops the labels, dates and calls to action that stand before and after an article. */
function trimEnds(blocks: Block[]): Block[] {
  const isContent = (block: Block): boolean =>
    proseChars(block) > 0 ||
    /[.!?。…"”:]$/.test(block.text) ||
    /^(li|tr|pre)$/.test(block.region.element.localName);
  return blocks.slice(blocks.findIndex(isContent), blocks.findLastIndex(isContent) + 1);
}

export function* selectMainText(outline: Outline, declaredArticle: boolean): Work<Block[]> {
  const { blocks, regions } = outline;
  const [body] = regions;
  if (!body) return [];
  const core = yield* findCore(outline, body);
  const holdsCore = new Set(lineage(core));
  const parts = yield* partsOf(regions, (region) => holdsCore.has(region));
  const prose = summed(blocks, (block) => (parts.has(block.region) ? 0 : proseChars(block)));

  if (declaredArticle && prose(core) >= ARTICLE_CHARS) {
    const worth = summed(blocks, (block) =>
      parts.has(block.region) ? 0 : proseChars(block) - block.linkChars,
    );
    const { start, end } = widen(core, worth, ARTICLE_GAIN);
    return trimEnds(
      blocks.slice(start, end).filter((block) => !parts.has(block.region) && !isLinks(block)),
    );
  }

  const isKept = (block: Block): boolean => parts.get(block.region) !== "furniture";
  const chars = summed(blocks, (block) => (isKept(block) ? block.text.length : 0));
  const worth = summed(blocks, (block) =>
    isKept(block) ? ownChars(block) - block.linkChars / 2 : 0,
  );
  const landmark = [...holdsCore].find(({ element }) => element.matches("main, [role=main]"));
  const widest = widen(landmark ?? core, worth, landmark ? ARTICLE_GAIN : OTHER_GAIN);
  // A list of links, such as an index or a front page, has no core to speak of.
  const { start, end } =
    !landmark && prose(core) < ARTICLE_CHARS && chars(widest) < chars(body) / 2 ? body : widest;
  const kept = blocks.slice(start, end).filter(isKept);
  return kept.length > 0 ? kept : blocks;
}
