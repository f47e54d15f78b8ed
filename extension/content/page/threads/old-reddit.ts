// Reddit's old layout, which any of its hosts may serve. Its ids are those of the present one.

import { lineOf } from "../site-text.ts";
import { type Forum, own, type Post } from "./forum.ts";
import { outsideLink, redditThreadAt } from "./reddit.ts";

const OPENING = ".thing.link:not(.promoted, .side *)";

/** A deleted comment has only its address left. */
function idOf(thing: Element): string | undefined {
  const last = thing.getAttribute("data-permalink")?.split("/").findLast(Boolean);
  return thing.getAttribute("data-fullname") ?? (last && `t1_${last}`);
}

function postOf(element: Element): Post {
  const find = (selector: string): Element | undefined => own(element, selector, ".thing");
  return {
    element,
    id: idOf(element),
    author: element.getAttribute("data-author") ?? lineOf(find(".tagline :is(.author, em)")),
    time: find(".tagline time")?.getAttribute("datetime"),
    // A reply box is a copy of the same form, outside the entry.
    body: find(":scope > .entry .usertext-body .md"),
  };
}

export const oldReddit: Forum = {
  threadAt: redditThreadAt,
  title: () => lineOf(document.querySelector(`${OPENING} a.title`)),

  *posts() {
    const opening = document.querySelector(OPENING);
    if (opening) yield { ...postOf(opening), link: outsideLink(opening.getAttribute("data-url")) };
    for (const thing of document.querySelectorAll(".commentarea .thing.comment")) {
      const outer = thing.parentElement?.closest(".thing.comment");
      yield { ...postOf(thing), parent: outer && idOf(outer) };
    }
  },

  drafts: ".usertext-edit, .livePreview",
};
