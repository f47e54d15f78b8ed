// Chooses the blocks that are a page's main text.
//
// The *core* is the region that most directly holds the most prose. The main text is the core,
// widened to whichever ancestor adds much more text than links, less the furniture inside it.
// An article is then trimmed of captions, teasers and comments; docs, forums and tables are not.

import { declaresArticle, type Part, partOf } from "./furniture.ts";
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
const ARTICLE_GAIN = 1.2;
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

/** The regions that have a telling name, or lie inside one that has. */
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

/** A core that is one section, or part of a marked body, is only some of the text. */
function wholeTextAround(core: Region): Region {
  const marked = [...lineage(core)].find(({ element }) =>
    element.matches("[itemprop=articleBody]"),
  );
  const isChapter = ({ element }: Region): boolean =>
    element.matches("section:has(> :is(h2, h3, h4))");
  return marked ?? [...lineage(core)].findLast(isChapter)?.parent ?? core;
}

function tagOf(block: Block): string {
  return block.region.element.localName;
}

/** Drops teasers, and the labels and dates that stand before and after an article. */
function trimArticle(all: Block[]): Block[] {
  const isTeaser = (block: Block): boolean =>
    isLinks(block) && tagOf(block) !== "tr" && !block.text.includes("://");
  const isContent = (block: Block): boolean =>
    proseChars(block) > 0 ||
    /[.!?。…"”:]$/.test(block.text) ||
    /^(p|li|tr|pre)$/.test(tagOf(block));
  const blocks = all.filter((block) => !isTeaser(block));
  const start = blocks.findIndex((block) => isContent(block) || /^h[2-6]$/.test(tagOf(block)));
  return blocks.slice(start, blocks.findLastIndex(isContent) + 1);
}

/** The headline, unless the item's title already has it. */
function headlineOf(blocks: Block[], title: string): Block[] {
  const headline = blocks.findLast((block) => tagOf(block) === "h1" && !isLinks(block));
  return headline && !title.includes(headline.text) ? [headline] : [];
}

/** What a region shares with its like: the other posts of a thread, or sections of a text. */
function kindOf({ element }: Region): string | undefined {
  return element.classList[0];
}

export function* selectMainText(outline: Outline, document: Document): Work<Block[]> {
  const { blocks, regions } = outline;
  const [body] = regions;
  if (!body) return [];
  const core = yield* findCore(outline, body);
  const holdsCore = new Set(lineage(core));
  const coreKinds = new Set([...holdsCore].flatMap((region) => kindOf(region) ?? []));
  const isLikeCore = (region: Region, part: Part): boolean =>
    holdsCore.has(region) || (part !== "furniture" && coreKinds.has(kindOf(region) ?? ""));
  const parts = yield* partsOf(regions, isLikeCore);
  const prose = summed(blocks, (block) => (parts.has(block.region) ? 0 : proseChars(block)));

  if (prose(core) >= ARTICLE_CHARS && declaresArticle(document)) {
    const worth = summed(blocks, (block) =>
      parts.has(block.region) ? 0 : proseChars(block) - block.linkChars,
    );
    const { start, end } = widen(wholeTextAround(core), worth, ARTICLE_GAIN);
    const text = trimArticle(blocks.slice(start, end).filter((block) => !parts.has(block.region)));
    const before = blocks.slice(0, text[0] ? blocks.indexOf(text[0]) : 0);
    return [...headlineOf(before, document.title), ...text];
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
