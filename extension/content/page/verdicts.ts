// Judges each region that has a hint by what it holds. Only what is plainly a menu, a set of
// teasers, a consent notice or a box to write in is left out; whatever else is in doubt is kept as
// secondary text.

import { type Hint, hintOf, isCallOut, isFootnotes } from "./furniture.ts";
import {
  endsSentence,
  type Holdings,
  isHeading,
  isLinks,
  isPriced,
  proseChars,
} from "./holdings.ts";
import type { Region } from "./outline.ts";
import type { Work } from "./slices.ts";
import { FIELDS } from "./visible.ts";

/**
 * From the mildest. `trimming` and `comments` are secondary on an article and main text elsewhere,
 * `doubted` is always secondary, and of a `menu` only any prose is kept.
 */
const VERDICTS = ["trimming", "comments", "doubted", "menu", "dropped"] as const;
export type Verdict = (typeof VERDICTS)[number];
export type Verdicts = Map<Region | null, Verdict>;

/** What is known of where a region stands. */
export interface Setting {
  /** It holds the content, or is one more of the same kind. */
  isContent(region: Region, hint: Hint | undefined): boolean;
  /** It stands within the running text. */
  isInText(region: Region): boolean;
}

const REGIONS_PER_STEP = 128;
/** A consent notice that is not laid over the page is a line or two. */
const MAX_NOTICE_CHARS = { overlaid: 4000, inPage: 600 };
const MAX_NOTICE_BUTTONS = 4;
const MAX_APPEAL_CHARS = 300;
/** With less text than this for each button or icon, the text only labels them. */
const CHARS_PER_CONTROL = 40;
/** A teaser is a headline and at most a date, a byline and a summary. */
const BLOCKS_PER_TEASER = 4;
const CHARS_PER_TEASER = 500;

const PICTURES = "img, picture, video, svg, iframe, noscript";
const COOKIES = /cookie|consent|tracking|куки|クッキー|쿠키/i;
const CONSENT =
  /\b(?:accept|agree|consent|reject|(?:we|site) uses? (?:\w+ )?cookies|got it|akzept|zustimm|verwende|utili[sz]|acept|accett|aceit|gebruik)|同意|соглас|использу/i;
const PITCH =
  /\b(?:subscribe|sign up|our newsletter|inbox|share (?:this|on|via)|share:?$|follow us|read more)|^(?:related|advertisement|sharing is)/i;

function worse(one: Verdict | undefined, other: Verdict | undefined): Verdict | undefined {
  return !one || (other && VERDICTS.indexOf(other) > VERDICTS.indexOf(one)) ? other : one;
}

export class Judge {
  readonly hints = new Map<Region, Hint>();
  /** Lists of dishes or goods, whose parts are often named after the whole. */
  private readonly priceLists = new Set<Region | null>();

  constructor(
    private readonly regions: Region[],
    private readonly holds: Holdings,
  ) {}

  *readHints(): Work<void> {
    for (const [count, region] of this.regions.entries()) {
      if (count % REGIONS_PER_STEP === 0) yield;
      const hint = region.parent ? hintOf(region.element) : undefined;
      if (hint) this.hints.set(region, hint);
    }
  }

  isPriceList(region: Region): boolean {
    return this.priceLists.has(region) && !this.priceLists.has(region.parent);
  }

  /** A region shares the verdict of those around it, unless its own is worse. */
  *verdicts(setting: Setting): Work<Verdicts> {
    const verdicts: Verdicts = new Map();
    for (const [count, region] of this.regions.entries()) {
      if (count % REGIONS_PER_STEP === 0) yield;
      if (this.priceLists.has(region.parent)) this.priceLists.add(region);
      const outer = verdicts.get(region.parent);
      const verdict = outer === "dropped" ? outer : worse(outer, this.judge(region, setting));
      if (verdict) verdicts.set(region, verdict);
    }
    return verdicts;
  }

  private judge(region: Region, setting: Setting): Verdict | undefined {
    const hint = this.hints.get(region);
    if (!hint && !region.isFixed)
      return this.isUnnamedNotice(region, setting) ? "dropped" : undefined;
    const overlays = region.isFixed || hint === "dialog";
    if ((overlays || hint === "appeal") && this.asksConsent(region, overlays)) return "dropped";
    if (setting.isContent(region, hint)) return undefined;
    // A sign-up form, or a chat laid over the page.
    if (overlays && this.hasField(region)) return "dropped";
    if (!hint) return undefined;
    if (hint === "dialog") return "doubted";
    if (hint === "navigation") return "menu";
    if (isFootnotes(region.element)) return undefined;
    const isInText = setting.isInText(region);
    if (hint === "comments") return this.isChapterOnComments(region, isInText) ? undefined : hint;
    if (hint === "margin") return this.judgeMargin(region, isInText);
    if (this.isMostlyData(region) || this.isChapter(region)) return undefined;
    if (hint === "trimming") return isInText && this.isPlainProse(region) ? undefined : hint;
    if (hint === "advert" || hint === "appeal") return this.judgeAppeal(region, hint);
    return this.judgeLinks(region, hint, isInText);
  }

  private judgeMargin(region: Region, isInText: boolean): Verdict | undefined {
    const { element } = region;
    if (isInText && element.localName === "header")
      return this.holds.blocks(region).every(isHeading) ? undefined : "trimming";
    if (isInText && isCallOut(element)) return undefined;
    if (this.isMostlyLinks(region)) return "menu";
    return isInText && !this.hasField(region) && !this.isPitch(region) ? undefined : "doubted";
  }

  private judgeAppeal(region: Region, hint: Hint): Verdict | undefined {
    if (this.isMostlyLinks(region)) return "menu";
    const isShort = this.holds.chars(region) < MAX_APPEAL_CHARS;
    const leadsAway = this.holds.controls(region).length + this.holds.headlines(region) > 0;
    // An advert's link and picture may be yet to come, so a few lines alone do not clear it.
    const isBare = hint === "advert" && !isHeading(this.holds.first(region));
    const asks = region.isFixed || this.hasField(region) || this.isPitch(region);
    return asks || (isShort && (leadsAway || isBare)) ? "doubted" : undefined;
  }

  private judgeLinks(region: Region, hint: Hint, isInText: boolean): Verdict | undefined {
    if (hint === "menu" && this.priceLists.has(region)) return undefined;
    const blocks = this.holds.blocks(region);
    const prices = blocks.filter(isPriced).length;
    if (
      hint === "menu" &&
      prices > 0 &&
      prices * BLOCKS_PER_TEASER >= blocks.length &&
      !this.isMostlyLinks(region)
    ) {
      this.priceLists.add(region);
      return undefined;
    }
    const headlines = this.holds.headlines(region);
    const areTeasers =
      headlines * BLOCKS_PER_TEASER + 1 >= blocks.length &&
      headlines * CHARS_PER_TEASER >= this.holds.chars(region);
    if (hint === "teasers" && areTeasers) return "dropped";
    const labelsControls =
      this.holds.ownChars(region) < this.holds.controls(region).length * CHARS_PER_CONTROL;
    const onlyLinks =
      this.holds.prose(region) === 0 &&
      this.holds.ownChars(region) * 1.5 < this.holds.chars(region);
    if (this.isMostlyLinks(region) || labelsControls || onlyLinks) return "menu";
    if (this.holds.prose(region) === 0 && this.isPitch(region)) return "menu";
    if (areTeasers) return "doubted";
    const says =
      this.holds.prose(region) > 0 ||
      blocks.some((block) => endsSentence(block) && !isLinks(block)) ||
      (isInText && (hint === "menu" || prices > 0 || isHeading(blocks[0])));
    return says ? undefined : "doubted";
  }

  private isMostlyLinks(region: Region): boolean {
    return this.holds.ownChars(region) * 2 < this.holds.chars(region);
  }

  /** Labels, such as a listing's language, do not count against it. */
  private isMostlyData(region: Region): boolean {
    const { chars, ownChars, dataChars, prose } = this.holds;
    const others =
      Math.max(prose(region) - dataChars(region), 0) + chars(region) - ownChars(region);
    return dataChars(region) > others;
  }

  /** Sentences with nothing to press, and no picture that they could be the caption of. */
  private isPlainProse(region: Region): boolean {
    const { element, parent, start, end } = region;
    const isOwnBox = parent && parent.end - parent.start <= end - start + 1;
    const box = element.closest("figure") ?? (isOwnBox ? parent.element : element);
    return (
      this.holds.blocks(region).some((block) => proseChars(block) > 0 && endsSentence(block)) &&
      this.holds.controls(region).length + this.holds.headlines(region) === 0 &&
      !box.matches(`figure, :has(${PICTURES})`) &&
      !element.previousElementSibling?.matches(`${PICTURES}, :has(${PICTURES})`) &&
      !this.isPitch(region)
    );
  }

  private hasField(region: Region): boolean {
    return this.holds.controls(region).some((control) => control.matches(FIELDS));
  }

  private isPitch(region: Region): boolean {
    return this.holds.chars(region) < MAX_APPEAL_CHARS && PITCH.test(this.holds.wording(region));
  }

  private isUnnamedNotice(region: Region, setting: Setting): boolean {
    const [first, end] = region.controls;
    if (end === first || end - first > MAX_NOTICE_BUTTONS || !region.parent) return false;
    const isSmall = region.end - region.start <= 2 && this.holds.prose(region) > 0;
    return isSmall && this.asksConsent(region, false) && !setting.isInText(region);
  }

  private asksConsent(region: Region, overlays: boolean): boolean {
    if (this.holds.chars(region) > MAX_NOTICE_CHARS[overlays ? "overlaid" : "inPage"]) return false;
    if (!overlays && this.holds.dataChars(region) > 0) return false;
    const wording = this.holds.wording(region);
    const hasButton = this.holds.controls(region).length > 0 && !this.isChapter(region);
    const isNotice = overlays || hasButton || !isHeading(this.holds.first(region));
    return isNotice && COOKIES.test(wording) && CONSENT.test(wording);
  }

  /** A heading and text of its own. */
  private isHeadedText(region: Region): boolean {
    const { chars, ownChars, dataChars, prose } = this.holds;
    return (
      isHeading(this.holds.first(region)) &&
      prose(region) + dataChars(region) > 0 &&
      ownChars(region) >= chars(region) * 0.8 &&
      !this.hasField(region)
    );
  }

  /** It stands beside another of the same make, which nothing is suspected of. */
  private hasPeer(region: Region): boolean {
    const { element } = region;
    const heading = this.holds.first(region)?.region.element.localName;
    const isPeer = (other: Element | null): boolean =>
      other?.localName === element.localName &&
      other.querySelector("h1, h2, h3, h4, h5, h6")?.localName === heading &&
      !hintOf(other);
    return [element.previousElementSibling, element.nextElementSibling].some(isPeer);
  }

  private isChapter(region: Region): boolean {
    return (
      this.isHeadedText(region) && (region.element.matches("section[id]") || this.hasPeer(region))
    );
  }

  /** A manual's chapter on comments, or a paper's discussion, holds nobody's posts. */
  private isChapterOnComments(region: Region, isInText: boolean): boolean {
    const { element } = region;
    const posts = "[class*=comment i]:not(pre *, code *), article, time";
    if (!this.isHeadedText(region) || element.querySelector(posts)) return false;
    const isCalledComments = /comment|repl|respon/i.test(element.getAttribute("class") ?? "");
    const isAlone = element.getAttribute("id") === "comments" || !isInText;
    return !isCalledComments && (this.hasPeer(region) || !isAlone);
  }
}
