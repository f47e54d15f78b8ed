// A video's chapters and transcript as the page draws them. The engine puts them in order.

import type { Form } from "../../../generated/protocol.ts";
import type { Block } from "../outline.ts";
import { lineOf, madeBlock } from "../site-text.ts";
import type { Work } from "../slices.ts";

export const CHAPTER = "ytd-macro-markers-list-item-renderer";
/** The classic panel's, and the newer one's. */
export const LINE = "ytd-transcript-segment-renderer, transcript-segment-view-model";
const LINE_TIME = ".segment-timestamp, .ytwTranscriptSegmentViewModelTimestamp";
const LINE_TEXT = `.segment-text, [role=text], .ytAttributedStringHost, .yt-core-attributed-string`;
const LINES_PER_STEP = 64;

const TIME = String.raw`[(\[]?((?:\d{1,2}:)?\d{1,2}:[0-5]\d)[)\]]?`;
const DASH = String.raw`[\s\-–—:|•]`;
const TIME_FIRST = new RegExp(`^${DASH}*${TIME}${DASH}+(.+)$`);
const TIME_LAST = new RegExp(`^(.*?\\S)${DASH}+${TIME}$`);
/** A longer line of a description is no chapter's title. */
const MAX_TITLE_CHARS = 200;

/** Some languages part the figures with points. */
function secondOf(time: string): number | undefined {
  if (!/^\d{1,3}([:.]\d\d){1,2}$/.test(time)) return undefined;
  return time.split(/[:.]/).reduce((sum, part) => sum * 60 + Number(part), 0);
}

export function spokenAt(second: number): Form {
  return { owner: { type: "moment", second } };
}

function chapterAt(second: number, title: string, element: Element): Block {
  return madeBlock(title, element, { ...spokenAt(second), shape: { type: "heading", level: 2 } });
}

function listedChapter(line: string): [number, string] | undefined {
  if (line.length > MAX_TITLE_CHARS) return undefined;
  const [first, last] = [TIME_FIRST.exec(line), TIME_LAST.exec(line)];
  const [second, title] = [secondOf(first?.[1] ?? last?.[2] ?? ""), first?.[2] ?? last?.[1]];
  return second !== undefined && title ? [second, title] : undefined;
}

/** Takes out the chapters that a description lists. One time alone is more likely the hour. */
export function partChapters(description: string, element: Element): [string, Block[]] {
  const lines = description.split(/\r?\n/).map((line) => line.trim());
  const listed = lines.map(listedChapter);
  const chapters = listed.filter((it) => it !== undefined);
  const isList = chapters.length > 1 || chapters[0]?.[0] === 0;
  const rest = lines.filter((_, at) => !isList || !listed[at]).join("\n");
  const blocks = isList ? chapters.map(([second, title]) => chapterAt(second, title, element)) : [];
  return [rest.replace(/\n{3,}/g, "\n\n").trim(), blocks];
}

export function drawnChapter(element: Element): Block[] {
  const second = secondOf(lineOf(element.querySelector("#time")));
  const title = lineOf(element.querySelector("h3, h4"));
  return second !== undefined && title ? [chapterAt(second, title, element)] : [];
}

/** A panel that was closed again keeps its lines. */
export function* drawnLines(isOwn: (line: Element) => boolean): Work<Block[]> {
  const blocks: Block[] = [];
  for (const [count, line] of document.querySelectorAll(LINE).entries()) {
    if (count % LINES_PER_STEP === 0) yield;
    const [time, text] = [line.querySelector(LINE_TIME), line.querySelector(LINE_TEXT)];
    const [second, said] = [secondOf(lineOf(time)), lineOf(text)];
    if (text && said && second !== undefined && isOwn(line))
      blocks.push(madeBlock(said, text, spokenAt(second)));
  }
  return blocks;
}
