// The columns of the selector table, which has a file in sites/ for each site. Plain strings are
// CSS selectors. docs/internals/development.md says how to update it.

import type { ChatSite } from "../../generated/protocol.ts";

export type Site = ChatSite & Markup;

/** The usual `titleNoise`: the site's name after a chat's, or alone, or before a slogan. */
export function titledBy(name: string): RegExp {
  return new RegExp(`\\s[-–—|·] ${name}$|^${name}(\\s[-–—|·] .*)?$`);
}

export interface Markup {
  /** An element whose presence means that the chat is temporary, where the address does not say. */
  temporaryMarker?: string;
  /** What to remove from the document's title to leave the chat's name. */
  titleNoise: RegExp;
  /** Holds the name when the document's title does not. */
  title?: string;
  /** Attributes, in or around a message, that name the chat it belongs to. */
  chatId?: string[];
  /** Holds earlier chats that stay mounted out of sight. */
  inactive?: string;
  /** The first that matches. */
  promptBox: string[];
  /** Labels and controls inside messages, besides those that every site has. */
  strip: string;
  /** Looks like a control, but is part of the sentence. */
  wordsInControl?: string;
  /** Wraps a listing together with its language label. */
  codeBlock: string;
  inlineCode?: string;
  /** One line of a prompt, where each has its own element. */
  promptLine?: string;
  /** A `<time>` in a message's row. */
  time?: string;
  /** Newest first. */
  layouts: Layout[];
}

export interface Layout {
  name: string;
  /** What the site mounts and unmounts: a message, or a prompt with its reply. */
  row: string;
  pairs?: boolean;
  /** Nothing wraps a reply, so it can be several rows, with sources and the like between them. */
  isLoose?: boolean;
  /** What the rows scroll in, where the layout always names it. */
  scroller?: string;
  /** Attributes of a row that end in its number, and the first row's number. */
  position?: { attributes: string[]; first: number };
  /** Set where rows are never unmounted, and older ones load this many at a time. */
  rowsPerLoad?: number;
  user: Speaker;
  assistant: Speaker;
  /** Attributes, on or inside a message, whose last word is its id. */
  id: string[];
  /** Pages without ids have been seen, so their absence is no sign of a change. */
  mayLackIds?: boolean;
  /** An attribute of the row that serves as the id of both its messages. */
  rowId?: string;
  /** These two match in a reply's row. A reply with neither is finished once it stays still. */
  streaming?: string;
  finished?: string;
  /** `streaming` can stay after the user presses Stop. */
  streamingSticks?: boolean;
  /** Matches anywhere in the page while the last reply streams. */
  pageBusy?: string;
}

export interface Speaker {
  message: string;
  /** The text is every match of the first of these that matches. */
  body: string[];
}
