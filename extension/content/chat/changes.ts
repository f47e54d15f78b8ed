// Notices the changes to a site's markup that lose no text, but leave its order or ends less sure.

import { type Mounted, scrollerOf, selfOrInside } from "./dom.ts";
import type { ChatWindow } from "./window.ts";

/** A finished reply can grow once, as its code or maths is drawn. */
const STREAM_GROWTHS = 2;

/** Whether a part that the layout names is gone from the whole page. */
export function lacksPart({ layout, messages }: Mounted, window: ChatWindow): boolean {
  const [first] = messages;
  if (!first) return false;
  const { scroller, streaming } = layout;
  const replies = messages.filter(({ role }) => role === "assistant");
  const hasIds = !layout.mayLackIds && (layout.id.length > 0 || !!layout.rowId);
  // A new exchange gets its id late.
  const idsAreDue = hasIds && window.turns.some(({ turn }) => turn.role === "assistant");
  const streamingRows = replies.filter(({ row }) => streaming && selfOrInside(row, streaming));
  const neverFinish =
    streamingRows.length === replies.length &&
    messages.filter(({ role }) => role === "user").length > 1 &&
    replies.length > 1;
  return (
    !messages.some(({ row }) => row.matches(layout.row)) ||
    (idsAreDue && messages.every(({ id }) => !id)) ||
    (!!scroller && !first.row.closest(scroller) && !!scrollerOf(first.row)) ||
    neverFinish
  );
}

/** Tells when replies are written with no mark that says so. */
export class StreamWatch {
  private text = "";
  private growths = 0;
  private wasMarked = false;
  private hasEnded = false;

  get isUnmarked(): boolean {
    return this.hasEnded && !this.wasMarked;
  }

  note({ held, streaming }: ChatWindow): void {
    this.wasMarked ||= streaming;
    if (this.wasMarked) return;
    const text = (held?.pieces() ?? []).map(({ data }) => data).join("");
    if (this.text && text.length > this.text.length && text.startsWith(this.text)) this.growths++;
    this.text = text;
    if (held) return;
    // The mark can come a moment after the first words, so only the end tells.
    this.hasEnded ||= this.growths >= STREAM_GROWTHS;
    this.growths = 0;
  }
}
