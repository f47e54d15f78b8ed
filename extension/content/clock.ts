// Notes when each node of the document appeared. A page is read some time after it changes, and a
// hidden one much later, yet the engine must know on which side of a pause its text arrived.

import type { Arrival } from "../generated/protocol.ts";

export const WATCHED: MutationObserverInit = {
  childList: true,
  characterData: true,
  characterDataOldValue: true,
  subtree: true,
  attributeFilter: ["hidden", "class", "style"],
};
/** Bounds the memory, and the work, on a page that keeps changing while nobody looks. */
const MAX_UNREAD = 10_000;

export function spanOf(arrivals: Arrival[]): Arrival {
  return arrivals.reduce((span, [from, to]) => [Math.min(span[0], from), Math.max(span[1], to)]);
}

function parentOf(node: Node): Node | null {
  if (node.parentNode || node === document) return node.parentNode;
  if (node.nodeType === Node.DOCUMENT_NODE)
    return (node as Document).defaultView?.frameElement ?? null;
  return node.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? ((node as ShadowRoot).host ?? null) : null;
}

/** A frame's nodes are not instances of this window's classes. */
function isText(node: Node | undefined): node is Text {
  return node?.nodeType === Node.TEXT_NODE;
}

function later(one: Arrival, other: Arrival | undefined): Arrival {
  return other && other[1] >= one[1] ? other : one;
}

/** Runs `then` once the document is parsed, at once if it is. */
export function whenParsed(then: () => void, signal: AbortSignal): void {
  if (document.readyState !== "loading") then();
  else document.addEventListener("readystatechange", then, { once: true, signal });
}

export class Clock {
  /** When the page was last read. */
  readAt = 0;
  private readonly observer = new MutationObserver((records) => this.note(records));
  private readonly added = new WeakMap<Node, Arrival>();
  private readonly restyled = new WeakMap<Node, number>();
  /** Text that came and went since the last reading, in case it is rendered again. */
  private readonly unread = new Map<string, Arrival>();
  private watchingSince: number | undefined;

  /** What is there already appeared at some time since `shownAt`. */
  constructor(
    private readonly shownAt: number,
    stop: AbortSignal,
  ) {
    const watch = (): void => {
      this.watchingSince = Date.now();
      this.observer.observe(document, WATCHED);
    };
    whenParsed(watch, stop);
    stop.addEventListener("abort", () => this.observer.disconnect());
  }

  /**
   * A shadow root or a frame is found only by reading, and may have filled at any time since its
   * host came, or since the frame began to load this document.
   */
  watch(root: ShadowRoot | Document): void {
    if (this.added.has(root)) return;
    const loadedAt = "defaultView" in root ? (root.defaultView?.performance.timeOrigin ?? 0) : 0;
    const from = Math.max(this.timeOf(root)[0], Math.floor(loadedAt));
    this.added.set(root, [Math.min(from, Date.now()), Date.now()]);
    this.observer.observe(root, WATCHED);
  }

  /** Call it once the text of a reading that began at `time` has been dated. */
  noteReading(time: number): void {
    this.readAt = time;
    for (const [text, [, to]] of this.unread) if (to < time) this.unread.delete(text);
  }

  /** When the pieces of one text appeared, the longest piece first. */
  timesOf(pieces: Text[]): [Arrival, ...Arrival[]] {
    const longest = pieces.reduce<Text | undefined>(
      (best, piece) => (best && best.length >= piece.length ? best : piece),
      undefined,
    );
    if (!longest) return [this.timeOf(document)];
    // Lesser pieces, such as a name or a comma, recur by chance.
    const first = this.unread.get(longest.data) ?? this.timeOf(longest);
    return [
      first,
      ...pieces.filter((piece) => piece !== longest).map((piece) => this.timeOf(piece)),
    ];
  }

  /** When, since the last reading, a change of attribute can have brought `node` into view. */
  revealOf(node: Node): Arrival | undefined {
    const times: Arrival[] = [];
    for (let at: Node | null = node; at; at = parentOf(at)) {
      const time = this.restyled.get(at) ?? 0;
      if (time > this.readAt) times.push([time, time]);
    }
    return times.length > 0 ? spanOf(times) : undefined;
  }

  private timeOf(node: Node): Arrival {
    let time: Arrival | undefined;
    for (let at: Node | null = node; at; at = parentOf(at)) {
      const added = this.added.get(at);
      if (added) time = later(added, time);
    }
    return time ?? [this.shownAt, this.watchingSince ?? Date.now()];
  }

  private note(records: MutationRecord[]): void {
    const now = Date.now();
    const moment: Arrival = [now, now];
    for (const { type, target, oldValue, addedNodes, removedNodes } of records) {
      if (type === "attributes") this.restyled.set(target, now);
      else if (type === "characterData") this.noteEdit(target, oldValue ?? "", this.timeOf(target));
      else {
        const around = removedNodes.length > 0 ? this.timeOf(target) : moment;
        for (const node of removedNodes) {
          // Detached, it has no ancestors left to date it.
          const time = later(around, this.added.get(node));
          this.added.set(node, time);
          this.noteGone(node, time);
        }
        for (const node of addedNodes) this.added.set(node, moment);
        const [old, next] = [removedNodes[0], addedNodes[0]];
        if (isText(old) && isText(next) && old !== next) {
          this.noteEdit(next, old.data, this.timeOf(old));
        }
      }
    }
  }

  /** Text that was only added to has been arriving since it began. */
  private noteEdit(node: Node, before: string, time: Arrival): void {
    const [text, now] = [node.nodeValue ?? "", Date.now()];
    const grew = time[1] >= this.readAt && before.trim() !== "" && text.startsWith(before);
    this.remember(before, time);
    this.added.set(node, text === before ? time : [grew ? time[0] : now, now]);
  }

  private noteGone(root: Node, time: Arrival): void {
    const stack: [Node, Arrival][] = [[root, time]];
    for (let top = stack.pop(); top && this.unread.size < MAX_UNREAD; top = stack.pop()) {
      const [node, since] = top;
      if (isText(node)) this.remember(node.data, since);
      for (let child = node.firstChild; child; child = child.nextSibling) {
        stack.push([child, later(since, this.added.get(child))]);
      }
    }
  }

  private remember(text: string, time: Arrival): void {
    const wanted = time[1] >= this.readAt && this.unread.size < MAX_UNREAD;
    if (wanted && !this.unread.has(text)) this.unread.set(text, time);
  }
}
