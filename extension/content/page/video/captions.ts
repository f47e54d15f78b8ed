// Keeps the captions that the player itself loaded, as `content/captions` hands them over. The page
// can send the same, so nothing is assumed of them, and they go only to the video that they name.

import { MAX_TEXT_CHARS } from "../../../generated/protocol.ts";
import { CAPTIONS_EVENT, MAX_CAPTIONS_CHARS } from "../../../shared/captions.ts";
import type { Block } from "../outline.ts";
import { madeBlock } from "../site-text.ts";
import type { Work } from "../slices.ts";
import { spokenAt } from "./moments.ts";

/** Those of adverts and previews come too. */
const MAX_VIDEOS = 4;
const MAX_SECOND = 1_000_000;
const LINES_PER_STEP = 256;

interface Track {
  body: string;
  receivedAt: number;
  blocks?: Block[];
}

interface CaptionEvent {
  tStartMs?: unknown;
  segs?: unknown;
}

const tracks = new Map<string, Track>();

export function keepCaptions(onLoaded: () => void, signal: AbortSignal): void {
  const keep = ({ detail }: CustomEvent<unknown>): void => {
    if (typeof detail !== "string" || detail.length > MAX_CAPTIONS_CHARS) return;
    const [opening, video] = /^([\w-]{1,64})\n/.exec(detail) ?? [];
    if (!opening || !video || detail.length === opening.length) return;
    tracks.delete(video);
    tracks.set(video, { body: detail.slice(opening.length), receivedAt: Date.now() });
    for (const old of [...tracks.keys()].slice(0, -MAX_VIDEOS)) tracks.delete(old);
    onLoaded();
  };
  document.addEventListener(CAPTIONS_EVENT, (event) => keep(event as CustomEvent), { signal });
}

/** The player asks for the format that YouTube calls `json3`. */
function eventsOf(body: string): (CaptionEvent | null)[] {
  try {
    const { events } = JSON.parse(body);
    return Array.isArray(events) ? events : [];
  } catch {
    return [];
  }
}

function* linesOf({ body, receivedAt }: Track): Work<Block[]> {
  const blocks: Block[] = [];
  let room = MAX_TEXT_CHARS;
  for (const [count, event] of eventsOf(body).entries()) {
    if (count % LINES_PER_STEP === 0) yield;
    const { tStartMs = 0, segs } = event ?? {};
    const second = typeof tStartMs === "number" ? Math.floor(tStartMs / 1000) : -1;
    if (!Array.isArray(segs) || second < 0 || second > MAX_SECOND) continue;
    const pieces = segs.map((it) => (typeof it?.utf8 === "string" ? it.utf8 : ""));
    const said = pieces
      .join("")
      .replace(/[\s\u200b]+/g, " ")
      .trim();
    room -= said.length;
    if (said === "" || room < 0) continue;
    const block = madeBlock(said, document.body, spokenAt(second), []);
    blocks.push({ ...block, arrival: [receivedAt, receivedAt] });
  }
  return blocks;
}

export function* captionsOf(video: string): Work<Block[]> {
  const track = tracks.get(video);
  if (track) track.blocks ??= yield* linesOf(track);
  return track?.blocks ?? [];
}
