// Reads a forum's posts into blocks: each a byline and then its body, as the outline reads any text.

import type { Form, Owner } from "../../../generated/protocol.ts";
import { endsSentence, isLinks, proseChars } from "../holdings.ts";
import { type Block, readOutline } from "../outline.ts";
import type { Selection } from "../select.ts";
import { dayOf, madeBlock, type Site, type SiteReading } from "../site-text.ts";
import type { Work } from "../slices.ts";
import type { Forum, Post } from "./forum.ts";

/** With this much prose beside the posts, and more than in them, the rule is missing some. */
const MISSED_CHARS = 300;

/** What a post's replies take from it. */
interface Answered {
  author: string;
  /** Its id, or if it has no text that of the nearest post above it which has. */
  anchor: number | undefined;
}

/** FNV-1a, never 0. */
function hashOf(id: string): number {
  let hash = 0x811c9dc5;
  for (const letter of id) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193);
  return hash >>> 0 || 1;
}

function oneLine(text: string | null | undefined): string {
  return text?.replace(/\s+/g, " ").trim() ?? "";
}

/** In signs, which belong to no language and match no search. */
function bylineOf({ author, time, isAccepted }: Post, addressee: string | undefined): string {
  const who = `${oneLine(author) || "?"}${addressee ? ` → ${addressee}` : ""}`;
  return [who, dayOf(time), isAccepted && "✓"].filter(Boolean).join(" · ");
}

function* bodyOf({ body, link, element }: Post, forum: Forum): Work<Block[]> {
  const linked = link?.startsWith("http") ? [madeBlock(link, element, {}, [])] : [];
  // What a component does not draw has no styles, by which to tell its paragraphs.
  if (!body || body.closest(forum.drafts) || getComputedStyle(body).display === "") return linked;
  const skips = [forum.drafts, forum.skips].filter(Boolean).join();
  return [...linked, ...(yield* readOutline(body, { skips })).blocks];
}

function* blocksOf(forum: Forum): Work<Block[]> {
  const [blocks, above] = [[] as Block[], new Map<Post["id"], Answered>()];
  for (const post of forum.posts()) {
    yield;
    const body = yield* bodyOf(post, forum);
    const id = post.id || [post.author, post.time, body[0]?.text].join();
    if (above.has(id)) continue;
    const answered = above.get(post.parent);
    const parent = answered ? answered.anchor : post.parent ? hashOf(post.parent) : undefined;
    // An opening post may be only a title or a picture.
    const isKept = body.length > 0 || (above.size === 0 && !!post.author);
    above.set(id, { author: oneLine(post.author), anchor: isKept ? hashOf(`${id}`) : parent });
    if (!isKept) continue;
    const owner: Owner =
      typeof id === "number"
        ? { type: "numberedPost", number: id }
        : { type: "post", id: hashOf(id) };
    const form: Form = { owner, shape: { type: "byline", parent: parent ?? null } };
    const byline = bylineOf(post, answered?.author ?? post.addressee);
    blocks.push(madeBlock(byline, post.element, form, body[0]?.pieces));
    for (const block of body) blocks.push({ ...block, form: { owner } });
  }
  return blocks;
}

/** Whatever else the general extractor finds to say something is kept, in case the site changed. */
function completed(posts: Block[], general: Selection, { drafts }: Forum): Selection {
  const read = new Set(posts.flatMap(({ pieces }) => pieces));
  const isMissed = (block: Block): boolean =>
    (proseChars(block) > 0 || block.isCode || (endsSentence(block) && !isLinks(block))) &&
    !block.pieces.some((piece) => read.has(piece)) &&
    !block.region.element.closest(drafts) &&
    !document.title.includes(block.text);
  const [missed, secondary] = [general.main.filter(isMissed), general.secondary.filter(isMissed)];
  const size = (blocks: Block[]): number => blocks.reduce((sum, { text }) => sum + text.length, 0);
  return size(missed) > Math.max(MISSED_CHARS, size(posts))
    ? { main: [...posts, ...missed], secondary }
    : { main: posts, secondary: [...missed, ...secondary] };
}

export function threadsOf(forum: Forum): Site {
  function* read(thread: string | undefined): Work<SiteReading> {
    if (thread === undefined) return undefined;
    if (forum.showsAnother?.(thread)) return "stale";
    const main = yield* blocksOf(forum);
    if (main.length === 0) return "unmatched";
    return {
      main,
      secondary: [],
      title: oneLine(forum.title?.()),
      completed: (general) => completed(main, general, forum),
    };
  }
  return { nameAt: forum.threadAt, read };
}
