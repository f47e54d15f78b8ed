// Decides whether the mounted messages belong to the chat that the address names. On a switch the
// address changes first, and the old messages can stay for seconds.

import { attributeOf, chatIdInUrl, findMounted, isTemporary, type Message } from "./dom.ts";
import type { Site } from "./site.ts";

const TEMPORARY = "temporary:";

interface Leftover {
  chat: string;
  text: string;
}

export class Ownership {
  /** What was mounted when the user last left a chat, by id or else by element. */
  private leftovers = new Map<string | Element, Leftover>();

  constructor(private readonly site: Site) {}

  /** Call it just before the address changes. A new chat's messages pass to the id that it gets. */
  noteLeaving(): void {
    const leaving = isTemporary(this.site) ? TEMPORARY : chatIdInUrl(this.site);
    const leftovers = new Map<string | Element, Leftover>();
    for (const message of findMounted(this.site)?.messages ?? []) {
      const chat = this.earlierOwner(message) ?? leaving;
      if (chat)
        leftovers.set(message.id ?? message.element, { chat, text: message.element.textContent });
    }
    this.leftovers = leftovers;
  }

  belongTo(chat: string, messages: Message[]): boolean {
    // The page's own name for the chat can be ahead of its messages, or behind them.
    if (messages.some((message) => this.earlierOwner(message) === TEMPORARY)) return false;
    const named = messages.flatMap((message) => this.chatNamedBy(message) ?? []);
    if (named.length > 0) return named.every((id) => id === chat);
    const foreign = messages.filter((message) => (this.earlierOwner(message) ?? chat) !== chat);
    // A page may reuse an element, and two chats may open with the same prompt.
    return (
      foreign.length < messages.length && foreign.every(({ id, role }) => !id && role === "user")
    );
  }

  /** Whether they can be a new chat's, having been left behind by no other. */
  areNew(messages: Message[]): boolean {
    return messages.every((message) => this.earlierOwner(message) === undefined);
  }

  private earlierOwner({ id, element }: Message): string | undefined {
    const leftover = this.leftovers.get(id ?? element);
    // A reply may go on streaming after the user has left.
    return leftover && (id || element.textContent.startsWith(leftover.text))
      ? leftover.chat
      : undefined;
  }

  private chatNamedBy({ element }: Message): string | undefined {
    const { chatId: names } = this.site;
    const around = names.map((name) => element.closest(`[${name}]`)?.getAttribute(name));
    const id = around.find((value) => value) ?? attributeOf(element, names);
    // A provisional id, with its colon, can stay in the page after the chat has its real one.
    return id?.includes(":") ? undefined : id;
  }
}
