// Stack Exchange: a question and its answers, each with its comments.

import { lineOf } from "../site-text.ts";
import { type Forum, own, type Post } from "./forum.ts";

const HOSTS =
  /(^|\.)((stackoverflow|stackexchange|superuser|serverfault|askubuntu|stackapps)\.com|mathoverflow\.net)$/;
const POST = ".question, .answer";
const COMMENT = 'li.comment, [itemprop="comment"]';
const PARTS = `${POST}, ${COMMENT}`;

function postOf(element: Element): Post & { id: string | null } {
  const find = (selector: string): Element | undefined => own(element, selector, PARTS);
  // The last editor signs before the author.
  const signature = [...element.querySelectorAll(".post-signature")].at(-1);
  const names = [
    find('[itemprop="author"] [itemprop="name"]'),
    [...(signature?.querySelectorAll(".user-details a, .s-user-card--link") ?? [])].at(-1),
    [...(signature?.querySelectorAll(".user-details") ?? [])].at(-1),
  ];
  return {
    element,
    id: element.getAttribute("data-answerid") ?? element.getAttribute("data-questionid"),
    author: names.map(lineOf).find(Boolean),
    time:
      find('time[itemprop="dateCreated"]')?.getAttribute("datetime") ??
      signature?.querySelector(".relativetime")?.getAttribute("title"),
    body: find(".js-post-body, .post-text"),
    isAccepted: element.matches(".accepted-answer"),
  };
}

function commentOf(element: Element): Post {
  const find = (selector: string): Element | undefined => own(element, selector, PARTS);
  const number = element.getAttribute("data-comment-id") ?? /\d+$/.exec(element.id)?.[0];
  return {
    element,
    id: number && `comment-${number}`,
    author: lineOf(find('[itemprop="author"] [itemprop="name"]') ?? find(".comment-user")),
    time: find(".relativetime-clean, time[title]")?.getAttribute("title"),
    body: find('.comment-copy, [itemprop="text"]'),
  };
}

export const stackExchange: Forum = {
  threadAt: ({ hostname, pathname }) =>
    HOSTS.test(hostname) ? /^\/(?:questions|q)\/(\d+)(?:\/|$)/.exec(pathname)?.[1] : undefined,

  *posts() {
    for (const element of document.querySelectorAll(POST)) {
      const post = postOf(element);
      yield post;
      for (const comment of element.querySelectorAll(COMMENT))
        yield { ...commentOf(comment), parent: post.id };
    }
  },

  skips: ".js-post-notice, .snippet-ctas, .snippet-result",
  drafts: "#post-form, .post-editor, .wmd-preview, .js-editor",
};
