// Decides whether the mounted messages belong to the chat that the address names. On a switch the
// address changes first, and the old messages can stay for seconds.

import { attributeOf, findMounted, type Message } from "./dom.ts";
import { isTemporary, routeOf } from "./routes.ts";
import type { Site } from "./site.ts";

const TEMPORARY = "temporary:";
const ABANDONED = "abandoned:";

interface Leftover {
  chat: string;
  text: string;
}

export class Ownership {
  /** What was mounted when the user last left a chat, by id or else by element. */
  private leftovers = new Map<string | Element, Leftover>();

  /** The chats whose addresses this document has had. */
  private readonly visited = new Set<string>();
  /** The page has been seen to name a chat as its address does. */
  private namesAgree = false;

  constructor(private readonly site: Site) {}

  /**
   * Call it just before the address changes. A new chat's messages pass to the id that it gets,
   * unless the user `chose` where to go.
   */
  noteLeaving(chose = false): void {
    const { chat: own } = routeOf(this.site);
    if (own) this.visited.add(own);
    this.namesAgree = false;
    const leaving = isTemporary(this.site) ? TEMPORARY : (own ?? (chose ? ABANDONED : undefined));
    const leftovers = new Map<string | Element, Leftover>();
    for (const message of findMounted(this.site)?.messages ?? []) {
      const chat = this.earlierOwner(message) ?? leaving;
      if (chat)
        leftovers.set(message.id ?? message.element, { chat, text: message.element.textContent });
    }
    this.leftovers = leftovers;
  }

  /** The messages of chats that stay mounted beside this one, where the page names them. */
  ofOtherChats(chat: string, messages: Message[]): Message[] {
    const names = messages.map((message) => this.chatNamedBy(message));
    const own = messages.find((_, at) => names[at] === chat);
    const parts = messages.flatMap(({ element }, at) => {
      if (!own || (names[at] ?? chat) === chat) return [];
      let part = element;
      while (part.parentElement?.contains(own.element) === false) part = part.parentElement;
      return part;
    });
    return messages.filter(({ element }) => parts.some((part) => part.contains(element)));
  }

  /** With `hasLoaded`, the page has had time to catch up with its address. */
  belongTo(chat: string, messages: Message[], hasLoaded: boolean): boolean {
    // The page's own name for the chat can be ahead of its messages, or behind them.
    if (messages.some((message) => this.earlierOwner(message) === TEMPORARY)) return false;
    const named = messages.flatMap((message) => this.chatNamedBy(message) ?? []);
    if (named.length > 0) {
      const agree = named.every((id) => id === chat);
      this.namesAgree ||= agree;
      // Otherwise the page and the address have come to use different ids.
      const isAnother = this.namesAgree || named.some((id) => this.visited.has(id));
      if (agree || isAnother || !hasLoaded) return agree;
    }
    const isForeign = (message: Message): boolean => (this.earlierOwner(message) ?? chat) !== chat;
    const foreign = messages.filter(isForeign);
    // A chat that is written in under this address has moved to it.
    const lastPrompt = messages.findLast(({ role }) => role === "user");
    const goesOn =
      !!lastPrompt && !isForeign(lastPrompt) && foreign.some(({ role }) => role === "user");
    // A page may reuse an element, and two chats may open with the same prompt.
    return (
      (hasLoaded && goesOn) ||
      (foreign.length < messages.length && foreign.every(({ id, role }) => !id && role === "user"))
    );
  }

  /** Whether they can be a new chat's, having been left behind by no other. */
  areNew(messages: Message[]): boolean {
    return messages.every((message) => this.earlierOwner(message) === undefined);
  }

  private earlierOwner({ id, element }: Message): string | undefined {
    const leftover = this.leftovers.get(id ?? element);
    if (!leftover) return undefined;
    // A reply may go on streaming after the user has left, and an id may be only a position.
    const { chat, text } = leftover;
    const isSame = element.textContent.startsWith(id ? text.slice(0, text.length / 2) : text);
    return isSame || (id && chat === TEMPORARY) ? chat : undefined;
  }

  private chatNamedBy({ element }: Message): string | undefined {
    const { chatId: names = [] } = this.site;
    const around = names.map((name) => element.closest(`[${name}]`)?.getAttribute(name));
    const id = around.find((value) => value) ?? attributeOf(element, names);
    // A provisional id, with its colon, can stay in the page after the chat has its real one.
    return id?.includes(":") ? undefined : id;
  }
}
