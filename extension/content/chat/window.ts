// Reads the turns that a chat page has mounted, holding back a reply until it is finished.

import type { Turn } from "../../generated/protocol.ts";
import { type Bodies, bodiesOf } from "./bodies.ts";
import { type Message, type Mounted, selfOrInside } from "./dom.ts";
import { measureExtent } from "./extent.ts";
import { piecesOf, toMarkdown } from "./markdown.ts";
import type { Layout, Site } from "./site.ts";

/** How long a reply must stay still to count as finished, by what the page says about it. */
const STILL_MS = { unmarked: 1500, stray: 3000, stickyFlag: 10_000, streaming: 120_000 };

export interface ShownTurn {
  turn: Turn;
  pieces(): Text[];
}

export interface ChatWindow {
  /** The finished ones. */
  turns: ShownTurn[];
  /** The reply after them that is still being written. `read` gives it as it then stands. */
  held?: { pieces(): Text[]; read(): ShownTurn | undefined };
  reachesEnd: boolean;
  fromEnd: number;
  /** The page says that a reply is being written. */
  streaming: boolean;
  /** The route or some of the markup is not as the table has it. */
  unrecognised: boolean;
  /** Set while a reply is held back: when to look again if nothing changes. */
  recheckInMs?: number;
}

interface Rendering {
  source: string;
  since: number;
  /** It has been seen with other text. */
  changed: boolean;
  bodies?: Bodies;
  markdown?: string;
}

const renderings = new WeakMap<Element, Rendering>();

/** Starts afresh whenever the message's text has changed. */
function renderingOf({ element }: Message): Rendering {
  const source = element.textContent;
  const known = renderings.get(element);
  if (known?.source === source) return known;
  const rendering = { source, since: performance.now(), changed: !!known };
  renderings.set(element, rendering);
  return rendering;
}

function stillnessNeeded(
  { role, row, isStray }: Message,
  layout: Layout,
  inLastRow: boolean,
): number {
  if (role === "user") return 0;
  const has = (selector?: string): boolean => !!selector && !!selfOrInside(row, selector);
  if (
    has(layout.streaming) ||
    (inLastRow && layout.pageBusy && document.querySelector(layout.pageBusy))
  ) {
    return layout.streamingSticks ? STILL_MS.stickyFlag : STILL_MS.streaming;
  }
  if (!inLastRow || has(layout.finished)) return 0;
  // It may only be the site saying that a reply is coming.
  return isStray ? STILL_MS.stray : STILL_MS.unmarked;
}

/** One reply can be several messages, around a tool call or across rows. */
function groupReplies({ layout, messages }: Mounted): [Message, ...Message[]][] {
  const groups: [Message, ...Message[]][] = [];
  for (const message of messages) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    const bothReplies = last?.role === "assistant" && message.role === "assistant";
    const continues =
      layout.isLoose ||
      last?.row === message.row ||
      (!!last?.id && (message.id ?? last.id) === last.id);
    // Strays have no ids, and a row of their own each where the rows are not found either.
    const adjoins = last?.role === message.role && (last.isStray || message.isStray);
    if (group && ((bothReplies && continues) || adjoins)) group.push(message);
    else groups.push([message]);
  }
  return groups;
}

function timeOf({ row }: Message, site: Site): number | undefined {
  const stamp = site.time && row.querySelector(site.time)?.getAttribute("datetime");
  return Date.parse(stamp ?? "") || undefined;
}

/** With `patient` off, a reply that is neither marked nor seen as streaming counts as finished. */
export function readWindow(site: Site, mounted: Mounted, patient: boolean): ChatWindow {
  const { layout, messages } = mounted;
  const { afterGap, reachesEnd, fromEnd } = measureExtent(site, mounted);
  const window: ChatWindow = {
    turns: [],
    reachesEnd,
    fromEnd,
    streaming: false,
    unrecognised: false,
  };
  const partsOf = (message: Message): Bodies => {
    const rendering = renderingOf(message);
    // A site may draw the same text again in new elements.
    if (
      rendering.bodies?.elements.some(({ isConnected }) => !isConnected) &&
      message.element.isConnected
    )
      rendering.bodies = undefined;
    rendering.bodies ??= bodiesOf(message, mounted, site);
    return rendering.bodies;
  };
  const markdownOf = (message: Message): string => {
    const rendering = renderingOf(message);
    rendering.markdown ??= toMarkdown(partsOf(message).elements, message.role === "user", site);
    return rendering.markdown;
  };
  const lastPrompt = messages.findLastIndex(({ role }) => role === "user");
  const answered = new Set(layout.streamingSticks ? messages.slice(0, lastPrompt + 1) : []);
  const waitFor = (message: Message): number => {
    if (answered.has(message)) return 0;
    const inLastRow = reachesEnd && message.row === messages.at(-1)?.row;
    const needed = stillnessNeeded(message, layout, inLastRow);
    const { since, changed } = renderingOf(message);
    const wait = since + needed - performance.now();
    const flagged = needed > STILL_MS.stray;
    window.streaming ||= flagged && wait > 0;
    return flagged || patient || changed ? wait : 0;
  };

  let gapBefore = false;
  let heldBack = false;
  for (const group of groupReplies(mounted)) {
    const [first] = group;
    gapBefore ||= afterGap.delete(first.row);
    const wait = Math.max(...group.map(waitFor));
    heldBack = wait > 0;
    if (heldBack) window.recheckInMs = Math.min(wait, window.recheckInMs ?? wait);
    const pieces = (): Text[] =>
      group.flatMap((message) => piecesOf(partsOf(message).elements, first.role === "user", site));
    const about = { role: first.role, id: first.id, time: timeOf(first, site), gapBefore };
    const read = (): ShownTurn | undefined => {
      const text = group.map(markdownOf).filter(Boolean).join("\n\n");
      return text ? { turn: { ...about, text }, pieces } : undefined;
    };
    const shown = heldBack ? undefined : read();
    if (shown) window.turns.push(shown);
    window.unrecognised ||= !!shown && group.some((it) => it.isStray || partsOf(it).isWhole);
    const { source } = renderingOf(first);
    // By then the site may have filled the element with another chat's reply.
    const isSame = (): boolean =>
      first.element.textContent.startsWith(source.slice(0, source.length / 2));
    window.held = heldBack ? { pieces, read: () => (isSame() ? read() : undefined) } : undefined;
    gapBefore = heldBack || (gapBefore && !shown);
  }
  window.reachesEnd &&= !heldBack;
  return window;
}
