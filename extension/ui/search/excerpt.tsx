// A hit's excerpt: a page's passage, or a line each for a chat's prompt and reply.

import type { VNode } from "preact";
import type { Hit, Span } from "../../generated/protocol.ts";
import { Marked } from "./marked.tsx";

/** Two lines of excerpt hold about one character for each this many pixels of width. */
const PIXELS_PER_CHARACTER = 5.5;

export function Excerpt({ hit: { excerpt, marks }, width }: { hit: Hit; width: number }): VNode {
  const visible = Math.min(width, 900) / PIXELS_PER_CHARACTER;
  const lineBreak = excerpt.indexOf("\n");
  if (lineBreak < 0) {
    return (
      <bdi>
        <Marked text={excerpt} marks={marks} visible={visible} />
      </bdi>
    );
  }
  function turn(start: number, end: number): VNode {
    const from = excerpt.indexOf(":", start) + 2;
    const own = marks.filter(([at]) => at >= from && at < end);
    const moved = own.map(([at, to]): Span => [at - from, to - from]);
    return (
      <span class="row-turn truncate">
        <span class="row-speaker">{excerpt.slice(start, from)}</span>
        <bdi>
          <Marked text={excerpt.slice(from, end)} marks={moved} visible={visible / 2} />
        </bdi>
      </span>
    );
  }
  return (
    <>
      {turn(0, lineBreak)}
      {turn(lineBreak + 1, excerpt.length)}
    </>
  );
}
