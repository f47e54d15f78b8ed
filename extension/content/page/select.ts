// Chooses the blocks that are a page's main text, and those that are its secondary text.
//
// The *core* is the region that most directly holds the most prose. The main text is the core,
// widened to whichever ancestor adds much more text than links, less what is doubted inside it.
// An article is then trimmed of captions, teasers and comments; docs, forums and tables are not.
// Whatever else says something is secondary.

import { declaredKind, type Hint, isCallOut, isFootnotes } from "./furniture.ts";
import {
  endsSentence,
  Holdings,
  isData,
  isHeading,
  isLinks,
  isPriced,
  type Measure,
  ownChars,
  proseChars,
  summed,
  tagOf,
} from "./holdings.ts";
import { type Block, lineage, type Outline, type Region } from "./outline.ts";
import type { Work } from "./slices.ts";
import { Judge, type Setting, type Verdicts } from "./verdicts.ts";

export interface Selection {
  main: Block[];
  secondary: Block[];
}

/** A block counts in full for the region around it, and less for each one further out. */
const SHARES = [1, 1, 0.6, 0.4, 0.25];
/** How much of its prose counts when a region looks like something other than content. */
const DOUBT = 0.2;
/** A page with less prose in its core is not treated as an article, whatever it declares. */
const ARTICLE_CHARS = 400;
/** How much an ancestor must add to replace the core. */
const ARTICLE_GAIN = 1.2;
const OTHER_GAIN = 1.02;
const MAX_HEADLINE_CHARS = 120;
const MAX_TEASER_BLOCKS = 5;
const MAX_SUMMARY_CHARS = 400;
const LANDMARKS = "article, main, [role=main]";
/** Hints that an element shares with its like only by being content too. */
const MILD: (Hint | undefined)[] = ["trimming", "comments"];

function isWithin(inner: Region, outer: Region): boolean {
  return inner.start >= outer.start && inner.end <= outer.end;
}

function findCore(blocks: Block[], body: Region, verdicts: Verdicts): Region {
  const scores = new Map<Region, number>();
  for (const block of blocks) {
    const verdict = verdicts.get(block.region);
    const chars = verdict === "dropped" ? 0 : proseChars(block) * (verdict ? DOUBT : 1);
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

function widen(core: Region, worth: Measure, gain: number): Region {
  let best = core;
  for (const region of lineage(core.parent)) if (worth(region) > worth(best) * gain) best = region;
  return best;
}

function around(core: Region, selector: string): Region | undefined {
  return [...lineage(core)].find(({ element }) => element.matches(selector));
}

/** A core that is one paragraph or section, or part of a marked body, is only some of the text. */
function wholeTextAround(core: Region): Region {
  const isChapter = ({ element }: Region): boolean =>
    element.matches("section:has(> :is(h2, h3, h4))");
  const chapter = [...lineage(core)].findLast(isChapter);
  const own = core.end - core.start === 1 ? core.parent : core;
  return around(core, "[itemprop=articleBody]") ?? chapter?.parent ?? own ?? core;
}

/** What a region shares with its like: the other posts of a thread, or sections of a text. */
function kindOf({ element }: Region): string | undefined {
  return element.classList[0];
}

function isUnder(heading: Block, next: Block): boolean {
  if (isHeading(next)) return (next.region.heading ?? 0) > (heading.region.heading ?? 0);
  return !isLinks(next) || endsSentence(next);
}

/** A link that stands alone is a teaser, unless it reads as part of the text. */
function withoutTeasers(blocks: Block[]): Block[] {
  let isIntroduced = false;
  return blocks.filter((block, at) => {
    const next = blocks[at + 1];
    if (!isLinks(block)) {
      if (tagOf(block) !== "li") isIntroduced = /[:：]$/.test(block.text.slice(-1));
      return true;
    }
    if (isHeading(block)) return next !== undefined && isUnder(block, next);
    const isListed = isIntroduced && tagOf(block) === "li";
    const isAddress = block.text.includes("://");
    const isSentence =
      endsSentence(block) || (block.text.length > MAX_HEADLINE_CHARS && block.pieces.length <= 3);
    return isListed || isAddress || isSentence || /^(tr|dt)$/.test(tagOf(block));
  });
}

/** Drops the labels and dates that stand before and after an article. */
function trimEnds(blocks: Block[]): Block[] {
  const isContent = (block: Block): boolean =>
    proseChars(block) > 0 ||
    /[.!?。…"”:]$/.test(block.text.slice(-1)) ||
    /^(p|li|tr|dt|dd)$/.test(tagOf(block)) ||
    isData(block) ||
    isPriced(block);
  const start = blocks.findIndex((block) => isContent(block) || (block.region.heading ?? 1) > 1);
  return blocks.slice(start, blocks.findLastIndex(isContent) + 1);
}

class Selector {
  private readonly blocks: Block[];
  private readonly holds: Holdings;
  private readonly judge: Judge;
  private verdicts: Verdicts = new Map();

  constructor(
    private readonly outline: Outline,
    private readonly body: Region,
  ) {
    this.blocks = outline.blocks;
    this.holds = new Holdings(outline);
    this.judge = new Judge(outline.regions, this.holds);
  }

  *select(document: Document): Work<Selection> {
    yield* this.judge.readHints();
    this.verdicts = yield* this.judge.verdicts(this.beforeCore());
    yield;
    const kind = declaredKind(document);
    const core = this.coreOf(kind === "article");
    this.verdicts = yield* this.judge.verdicts(this.aroundCore(core));
    yield;
    const prose = this.undoubted(proseChars)(core);
    // Under a post of some length comments are secondary. In a discussion they are the point.
    const isPost = kind === "article" || (!kind && around(core, "article") !== undefined);
    const chosen =
      kind === "article" && prose >= ARTICLE_CHARS
        ? this.ofArticle(core, document.title)
        : this.ofOther(core, prose, isPost && prose >= ARTICLE_CHARS / 2);
    yield;
    for (const block of this.partsApart(core))
      if (!this.verdicts.has(block.region)) chosen.add(block);
    const main = this.blocks.filter((block) => chosen.has(block));
    return { main, secondary: this.besides(main, document.title) };
  }

  /** However many comments a marked article has, they do not take its place. */
  private coreOf(isArticle: boolean): Region {
    const core = findCore(this.blocks, this.body, this.verdicts);
    if (!isArticle || this.verdicts.get(core) !== "comments") return core;
    const others = this.blocks.filter((block) => !this.verdicts.has(block.region));
    const post = findCore(others, this.body, this.verdicts);
    const isPost = around(post, "article") && this.undoubted(proseChars)(post) >= ARTICLE_CHARS;
    return isPost ? post : core;
  }

  private undoubted(value: (block: Block) => number): Measure {
    return summed(this.blocks, (block) => (this.verdicts.has(block.region) ? 0 : value(block)));
  }

  private holdsMost(region: Region, measure: Measure): boolean {
    return measure(region) > measure(this.body) / 2;
  }

  private beforeCore(): Setting {
    const { prose, ownChars } = this.holds;
    return {
      isContent: (region, hint) =>
        hint
          ? hint !== "comments" && this.holdsMost(region, prose)
          : this.holdsMost(region, ownChars),
      isInText: () => false,
    };
  }

  private aroundCore(core: Region): Setting {
    const holdsCore = new Set(lineage(core));
    const coreKinds = new Set([...holdsCore].flatMap((region) => kindOf(region) ?? []));
    const text = wholeTextAround(core);
    const home = around(core, LANDMARKS) ?? text;
    const prose = this.undoubted(proseChars);
    const isAmidProse = (region: Region): boolean =>
      prose({ ...home, end: region.start }) > 0 && prose({ ...home, start: region.end }) > 0;
    return {
      isContent: (region, hint) =>
        holdsCore.has(region) ||
        (MILD.includes(hint) && coreKinds.has(kindOf(region) ?? "")) ||
        (!hint && this.holdsMost(region, this.holds.ownChars)),
      isInText: (region) => {
        const { element } = region;
        const isOwnPart = /^(aside|header)$/.test(element.localName);
        if (isOwnPart && element.closest("article, main, section, [role=main]")) return true;
        if (!isWithin(region, home)) return false;
        const isInside = text !== this.body && isWithin(region, text);
        return isInside || isCallOut(element) || isAmidProse(region);
      },
    };
  }

  private ofArticle(core: Region, title: string): Set<Block> {
    // Cleared trimmings may join an article, but do not widen it, nor does anything cleared far off.
    const home = around(core, LANDMARKS) ?? wholeTextAround(core);
    const widens = ({ region }: Block): boolean => {
      const hint = this.hintOver(region, core);
      return !hint || (hint !== "trimming" && isWithin(region, home));
    };
    const worth = this.undoubted((block) =>
      widens(block) ? proseChars(block) - block.linkChars : 0,
    );
    const text = widen(wholeTextAround(core), worth, ARTICLE_GAIN);
    const isClear = (block: Block): boolean => !this.verdicts.has(block.region);
    const chosen = new Set(trimEnds(withoutTeasers(this.holds.blocks(text).filter(isClear))));
    const [first] = chosen;
    const before = this.blocks.slice(0, first ? this.blocks.indexOf(first) : 0);
    const headline = before.findLast((block) => tagOf(block) === "h1" && !isLinks(block));
    if (headline && !title.includes(headline.text)) chosen.add(headline);
    return chosen;
  }

  /** The nearest hint around `region` that is not around the core too. */
  private hintOver(region: Region, core: Region): Hint | undefined {
    for (const outer of lineage(region)) {
      if (isWithin(core, outer)) break;
      if (this.judge.hints.has(outer)) return this.judge.hints.get(outer);
    }
    return undefined;
  }

  /** Footnotes, call-outs, listings and bills of fare belong to a text even outside its prose. */
  private partsApart(core: Region): Block[] {
    const home = around(core, LANDMARKS);
    const isPart = (region: Region): boolean => {
      const { element, start, end } = region;
      if (end - start === 1 && this.blocks[start]?.isCode) return !!home && isWithin(region, home);
      if (isFootnotes(element) || this.judge.isPriceList(region)) return true;
      return (
        !!home && isWithin(region, home) && element.localName === "aside" && isCallOut(element)
      );
    };
    const parts = this.outline.regions.filter(
      (it) => !this.verdicts.has(it) && !isWithin(core, it) && isPart(it),
    );
    return parts.flatMap((region) => this.holds.blocks(region));
  }

  private ofOther(core: Region, prose: number, isPost: boolean): Set<Block> {
    const { blocks, body } = this;
    const keptVerdicts = [undefined, "trimming", isPost ? undefined : "comments"];
    const isKept = (block: Block): boolean =>
      keptVerdicts.includes(this.verdicts.get(block.region));
    const chars = summed(blocks, (block) => (isKept(block) ? block.text.length : 0));
    const worth = summed(blocks, (block) =>
      isKept(block) ? ownChars(block) - block.linkChars / 2 : 0,
    );
    const landmark = around(core, "main, [role=main]");
    const widest = widen(landmark ?? core, worth, landmark ? ARTICLE_GAIN : OTHER_GAIN);
    // A list of links, such as an index or a front page, has no core to speak of.
    const isList = !landmark && prose < ARTICLE_CHARS && chars(widest) < chars(body) / 2;
    const kept = this.holds.blocks(isList ? body : widest).filter(isKept);
    const isLeft = (block: Block): boolean => this.verdicts.get(block.region) !== "dropped";
    return new Set(kept.length > 0 ? kept : blocks.filter(isLeft));
  }

  /** The lines under a linked headline, in a card of their own. */
  private isSummary(at: number): boolean {
    const block = this.blocks[at];
    if (!block || block.text.length > MAX_SUMMARY_CHARS) return false;
    let card = block.region;
    while (card.parent && card.parent.end - card.parent.start <= MAX_TEASER_BLOCKS)
      card = card.parent;
    const isHeadline = (other: Block): boolean => isLinks(other) && isHeading(other);
    return card.end - card.start <= MAX_TEASER_BLOCKS && this.holds.blocks(card).some(isHeadline);
  }

  /** Each wording once. A link counts only where it stands between parts of the main text. */
  private besides(main: Block[], title: string): Block[] {
    const [chosen, said] = [new Set(main), new Set(main.map(({ text }) => text))];
    let mainLeft = main.length;
    return this.blocks.filter((block, at) => {
      if (chosen.has(block)) mainLeft--;
      const verdict = this.verdicts.get(block.region);
      if (said.has(block.text) || title.includes(block.text) || verdict === "dropped") return false;
      if (verdict === "menu" && proseChars(block) === 0 && !isData(block)) return false;
      const isAmid = !verdict && mainLeft > 0 && mainLeft < main.length - 1;
      if (!isAmid && (isLinks(block) || (verdict !== "comments" && this.isSummary(at))))
        return false;
      // A chat beside the page is between people, and never ends.
      if (block.region.element.closest("[role=log]")) return false;
      said.add(block.text);
      return true;
    });
  }
}

export function* selectText(outline: Outline, document: Document): Work<Selection> {
  const [body] = outline.regions;
  return body ? yield* new Selector(outline, body).select(document) : { main: [], secondary: [] };
}
