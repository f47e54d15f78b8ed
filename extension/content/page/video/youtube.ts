// A YouTube video: its channel, description, chapters and transcript, with comments as secondary
// text. Nothing else on the page is read, so recommendations, adverts and live chat stay out.

import type { Form } from "../../../generated/protocol.ts";
import type { Block } from "../outline.ts";
import { dayOf, lineOf, madeBlock, type Site, type SiteReading } from "../site-text.ts";
import type { Work } from "../slices.ts";
import { captionsOf } from "./captions.ts";
import { type Declared, declared } from "./declared.ts";
import { isLeftover, noteLeftovers } from "./leftovers.ts";
import { CHAPTER, drawnChapter, drawnLines, LINE, partChapters } from "./moments.ts";

const DETAILS = "ytd-watch-metadata";
const TITLE = `${DETAILS} h1`;
const CHANNEL = `${DETAILS} ytd-channel-name a, ${DETAILS} #channel-name a`;
/** Unfolded, in its side panel, and folded. */
const DESCRIPTION = `#description-inline-expander :is(yt-attributed-string, #attributed-snippet-text),
  ytd-expandable-video-description-body-renderer yt-attributed-string`;
const COMMENT = "ytd-comment-view-model, ytd-comment-renderer";
const OTHER_PAGES = ":is(ytd-browse, ytd-search):not([hidden])";
const REUSED = [TITLE, DESCRIPTION, CHAPTER, LINE, COMMENT].join();
/** The channel and the description are kept as a thread's opening post is. */
const ABOUT: Form = { owner: { type: "post", id: 1 } };

let lastVideo: string | undefined;

export function isYouTube({ hostname }: URL | Location): boolean {
  return /^(www\.|m\.)?youtube\.com$/.test(hostname);
}

function videoAt(url: URL | null): string | undefined {
  if (!url || !isYouTube(url)) return undefined;
  const inPath = /^\/(?:shorts|live|embed)\/([\w-]+)\/?$/.exec(url.pathname)?.[1];
  return (url.pathname === "/watch" ? url.searchParams.get("v") : inPath) ?? undefined;
}

/** Call it as each visit begins, while the page is still the last one. */
export function noteVideoLeft(inApp: boolean): void {
  if (inApp) noteLeftovers(document.querySelectorAll(REUSED), lastVideo);
  lastVideo = videoAt(new URL(location.href)) ?? lastVideo;
}

/** The watch page is kept, hidden, behind the others. */
function shownVideo(): string | undefined {
  const named = (tag: string): Element | null => document.querySelector(`${tag}[video-id]`);
  const page = named(DETAILS) ?? named("ytd-watch-flexy");
  const counts = page?.checkVisibility() || location.pathname === "/watch";
  return (counts && page?.getAttribute("video-id")) || undefined;
}

/** A chapter or a comment links to its video. */
function belongsTo(video: string, element: Element, link: string): boolean {
  const linked = videoAt(URL.parse(element.querySelector<HTMLAnchorElement>(link)?.href ?? ""));
  return linked ? linked === video : !isLeftover(element, video);
}

function descriptionOf(video: string, said: Declared | undefined): [string, Element] | undefined {
  if (said) return [said.description, said.element];
  const drawn = [...document.querySelectorAll(DESCRIPTION)].filter((it) => !isLeftover(it, video));
  const [longest] = drawn.sort((a, b) => b.textContent.length - a.textContent.length);
  return longest && [longest.textContent, longest];
}

function commentsOn(video: string): Block[] {
  return [...document.querySelectorAll(COMMENT)].flatMap((comment) => {
    const text = comment.querySelector("#content-text");
    if (!text || !lineOf(text) || !belongsTo(video, comment, 'a[href*="lc="]')) return [];
    const line = [lineOf(comment.querySelector("#author-text")), lineOf(text)].filter(Boolean);
    return [madeBlock(line.join(": "), text, {})];
  });
}

function* read(video: string | undefined): Work<SiteReading> {
  if (!isYouTube(location)) return undefined;
  const shown = shownVideo();
  if (shown && shown !== video) {
    noteLeftovers(document.querySelectorAll(REUSED), shown);
    return "stale";
  }
  if (!video) return undefined;
  const said = declared((address) => videoAt(URL.parse(address)) === video);
  const heading = document.querySelector(TITLE);
  const drawn = heading?.checkVisibility() && lineOf(heading) ? heading : undefined;
  const source = said?.element ?? drawn;
  if (!source) return document.querySelector(OTHER_PAGES) ? "stale" : "unmatched";
  if (!said && isLeftover(source, video)) return "stale";

  const channel = said?.channel.trim() || lineOf(document.querySelector(CHANNEL));
  const [whole, holder] = descriptionOf(video, said) ?? ["", source];
  if (!channel && !whole) return "unmatched";
  const byline = [channel || "?", dayOf(said?.published)].filter(Boolean).join(" · ");
  const [description, listed] = partChapters(whole, holder);
  const markers = [...document.querySelectorAll(CHAPTER)].filter((it) => belongsTo(video, it, "a"));
  // The page lists its chapters in several places.
  const chapters = new Map(
    [...markers.flatMap(drawnChapter), ...listed].map((it) => [JSON.stringify(it.form), it]),
  );
  const captions = yield* captionsOf(video);
  const lines = captions.length > 0 ? captions : yield* drawnLines((it) => !isLeftover(it, video));
  return {
    title: said?.title || lineOf(drawn),
    main: [
      madeBlock(byline, source, { ...ABOUT, shape: { type: "byline", parent: null } }),
      ...(description ? [madeBlock(description, holder, ABOUT)] : []),
      ...chapters.values(),
      ...lines,
    ],
    secondary: commentsOn(video),
  };
}

export const youtube: Site = { nameAt: videoAt, read };
