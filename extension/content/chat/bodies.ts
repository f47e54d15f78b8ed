// Finds the parts of a message that hold its text, and takes the whole where the table fails.

import { type Message, type Mounted, outermost } from "./dom.ts";
import { DRAFT, MESSAGE_CHARS, readableChars } from "./markdown.ts";
import type { Layout, Site } from "./site.ts";

export interface Bodies {
  elements: Element[];
  /** They are the whole message, since the selectors missed some of its text. */
  isWhole: boolean;
}

/** A body may sit inside a button, but no label. */
function listedBodies({ element: message, role }: Message, layout: Layout, site: Site): Element[] {
  const isLabel = (element: Element): boolean => {
    const label = element.closest(`${site.strip}, ${DRAFT}`);
    return !!label && message.contains(label) && (role === "user" || !label.matches(DRAFT));
  };
  const matches = layout[role].body.map((selector) =>
    (message.matches(selector) ? [message] : [...message.querySelectorAll(selector)]).filter(
      (element) => !isLabel(element),
    ),
  );
  return outermost(matches.find((found) => found.length > 0) ?? []);
}

export function bodiesOf(message: Message, { layout, messages }: Mounted, site: Site): Bodies {
  const { element, role } = message;
  const listed = listedBodies(message, layout, site);
  // A message may be only a picture or a file, with a caption. All of a speaker's seldom are.
  const isSelectorDead = (): boolean =>
    !messages.some((other) => other.role === role && listedBodies(other, layout, site).length > 0);
  // Beside a prompt's body stands the text of its attachments.
  const mayHideText = role === "assistant" || listed.length === 0;
  const missed = mayHideText ? readableChars(element, site, listed) : 0;
  const isWhole =
    missed >= MESSAGE_CHARS ||
    (missed > 0 && listed.length === 0 && (!!message.isStray || isSelectorDead()));
  return { elements: isWhole ? [element] : listed, isWhole };
}
