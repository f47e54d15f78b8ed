// Reddit's present layout: components, nested as they answer one another.

import { type Forum, own } from "./forum.ts";

const THREAD = /^(?:\/(?:r|u|user)\/[^/]+)?\/comments\/([a-z\d]+)(?:\/|$)/i;
const OPENING = 'shreddit-post:not(shreddit-feed *, [view-context$="Feed"])';
const COMMENT = "shreddit-comment";

/** The opening post's id, as both layouts spell it. */
export function redditThreadAt({ hostname, pathname }: URL): string | undefined {
  const id = /(^|\.)reddit\.com$/.test(hostname) ? THREAD.exec(pathname)?.[1] : undefined;
  return id && `t3_${id.toLowerCase()}`;
}

/** A post that is only text links to itself. */
export function outsideLink(address: string | null): string | undefined {
  const url = URL.parse(address ?? "");
  return url && url.hostname !== "www.reddit.com" ? url.href : undefined;
}

/** A feed is made of the same elements, and is still there when the address has changed. */
function opening(): Element | undefined {
  const thread = redditThreadAt(new URL(location.href));
  const posts = [...document.querySelectorAll(OPENING)];
  return posts.find(({ id }) => id === thread) ?? posts.find(({ id }) => !id.startsWith("t3_"));
}

export const reddit: Forum = {
  threadAt: redditThreadAt,
  showsAnother: () => !opening() && document.querySelector("shreddit-post") !== null,
  title: () => opening()?.getAttribute("post-title"),

  *posts() {
    const [post, thread] = [opening(), redditThreadAt(new URL(location.href))];
    if (post) {
      yield {
        element: post,
        id: thread,
        author: post.getAttribute("author"),
        time: post.getAttribute("created-timestamp"),
        link: outsideLink(post.getAttribute("content-href")),
        body: post.querySelector('[slot="text-body"]') ?? undefined,
      };
    }
    for (const element of document.querySelectorAll(COMMENT)) {
      if ((element.getAttribute("postid") ?? thread) !== thread) continue;
      const outer = element.parentElement?.closest(COMMENT);
      yield {
        element,
        id: element.getAttribute("thingid"),
        parent: outer?.getAttribute("thingid") ?? element.getAttribute("parentid"),
        author: element.getAttribute("author"),
        time:
          element.getAttribute("created") ??
          own(element, "time", COMMENT)?.getAttribute("datetime"),
        body: own(element, '[slot="comment"], [id$="-rtjson-content"]', COMMENT),
      };
    }
  },

  drafts: "shreddit-composer, comment-composer-host",
};
