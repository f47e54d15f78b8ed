// Text with the query's words marked.

import type { ComponentChild, VNode } from "preact";
import type { Span } from "../../generated/protocol.ts";

/** Characters kept before the first mark when the start is cut. */
const LEAD = 30;

interface MarkedProps {
  text: string;
  marks: Span[];
  /** About how many characters will be in view. The start is cut to bring a mark among them. */
  visible?: number;
}

export function Marked({ text, marks, visible = Infinity }: MarkedProps): VNode {
  const parts: ComponentChild[] = [];
  let at = 0;
  const first = marks[0];
  if (first && first[1] > visible && first[0] > LEAD) {
    const space = text.indexOf(" ", first[0] - LEAD);
    at = space >= 0 && space < first[0] ? space + 1 : first[0];
    parts.push("…");
  }
  for (const [start, end] of marks) {
    parts.push(text.slice(at, start), <mark>{text.slice(Math.max(at, start), end)}</mark>);
    at = Math.max(at, end);
  }
  return <>{[...parts, text.slice(at)]}</>;
}
