// Sends the conversation that the page fetched, once its chat is the one on show. Sites fetch
// chats ahead of a click too, and one that is never opened is never sent.

import { type CaptureResponse, MAX_RESPONSE_CHARS } from "../../generated/protocol.ts";
import { captureIsOn, retired, submit } from "../link.ts";
import { type Copied, onHandOver } from "../responses/handover.ts";
import { Retry } from "../retry.ts";
import { arrivalTime } from "../visits.ts";
import { isTemporary, routeOf, temporaryChats } from "./routes.ts";
import type { Site } from "./site.ts";

const MAX_HELD = 200;
/** The stretch that it follows, and a list of chats that may have come in between. */
const EARLIER = 2;
/** Inside a message's text the quotes are escaped, so this matches only the site's own field. */
const SAYS_TEMPORARY = /[{,]\s*"is_temporary(_chat)?"\s*:\s*true/;

interface Held extends Copied {
  /** For each chat: its capture, until it needs no more sending. */
  offers: Map<string, CaptureResponse | undefined>;
}

/** Gemini names the chat only in the body. */
function concerns({ path, body }: Copied, chat: string): boolean {
  return path.split("/").includes(chat) || body.includes(`"c_${chat}\\"`);
}

export class Responses {
  private readonly held: Held[] = [];
  private readonly retry = new Retry(() => this.offer(), retired);
  private sending: Promise<void> = Promise.resolve();

  constructor(private readonly site: Site) {
    if (site.responses) onHandOver((copied) => this.take(copied), retired);
  }

  /** Call it at each arrival. */
  offer(): void {
    for (const [held, chat, capture] of this.ofOpenChat()) {
      if (!held.offers.has(chat)) held.offers.set(chat, capture);
      this.sending = this.sending.then(() => this.send(held, chat));
    }
  }

  /** What "Save now" sends, oldest first. */
  all(): CaptureResponse[] {
    return this.ofOpenChat().map(([, , capture]) => capture);
  }

  private take(copied: Copied): void {
    if (SAYS_TEMPORARY.test(copied.body)) {
      for (const segment of copied.path.split("/").slice(-2)) temporaryChats.add(segment);
      return;
    }
    const { held } = this;
    held.push({ ...copied, offers: new Map() });
    const chars = (): number => held.reduce((sum, { body }) => sum + body.length, 0);
    while (held.length > MAX_HELD || chars() > MAX_RESPONSE_CHARS) held.shift();
    this.offer();
  }

  private ofOpenChat(): [Held, string, CaptureResponse][] {
    const { chat, hasId } = routeOf(this.site);
    const isOpen = !(document as { prerendering?: boolean }).prerendering;
    if (!chat || !hasId || !isOpen || isTemporary(this.site)) return [];
    const own = this.held.filter((held) => held.offers.has(chat) || concerns(held, chat));
    const when = { url: location.href, openedAt: arrivalTime(), arrivedAt: Date.now() };
    return own.map((held, at) => {
      const earlier = own.slice(Math.max(0, at - EARLIER), at).map(({ body }) => body);
      return [held, chat, { ...when, body: held.body, before: held.before, earlier }];
    });
  }

  /** Never twice, since by then the chat may be on another branch. */
  private async send({ offers }: Held, chat: string): Promise<void> {
    const capture = offers.get(chat);
    if (!capture) return;
    if ((await captureIsOn()) && !(await submit("captureResponse", capture))) {
      if (!retired.aborted) this.retry.later();
      return;
    }
    offers.set(chat, undefined);
    this.retry.reset();
  }
}
