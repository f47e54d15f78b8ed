// GitHub's issues and pull requests, in the React layout and the one that the server draws.

import { lineOf } from "../site-text.ts";
import { type Forum, own } from "./forum.ts";

const THREAD = /^\/[^/]+\/[^/]+\/(?:issues|pull)\/(\d+)\/?$/;
/** These wrap one another. A post is the innermost one around a body. */
const POST = `[data-testid="issue-body"], [data-testid="issue-viewer-issue-container"],
  [data-testid^="comment-viewer-outer-box"], .react-issue-comment, .timeline-comment, .review-comment`;
const BODY = '.comment-body, .markdown-body, [data-testid="markdown-body"]';
const AUTHOR = `[data-testid="issue-body-header-author"], [data-testid="avatar-link"], .author,
  a[data-hovercard-type="user"]`;
const REVIEW_THREAD = '.js-inline-comments-container, [data-testid="review-thread"]';
const DRAFTS = `form:not(.ajax-pagination-form), .js-preview-body, .js-pending-review-comment,
  [data-testid="comment-composer"], [data-testid="markdown-editor"], [class*="MarkdownEditor"]`;

function threadAt({ hostname, pathname }: URL): string | undefined {
  const isThread = hostname === "github.com" && THREAD.test(pathname);
  return isThread ? pathname.replace(/\/$/, "").toLowerCase() : undefined;
}

/** A post's time links to the post. */
function permalinkOf(post: Element): URL | null {
  const link = own(post, "a[href*='#'] relative-time", POST)?.closest("a");
  return link ? URL.parse(link.href) : null;
}

function idOf(post: Element): string | undefined {
  return permalinkOf(post)?.hash.slice(1) || post.id || undefined;
}

export const github: Forum = {
  threadAt,

  showsAnother(thread) {
    const body = document.querySelector(`:is(${POST}) :is(${BODY})`);
    const post = body?.closest(POST);
    const link = post && permalinkOf(post);
    // By the number alone, since a repository that was renamed answers to both names.
    const number = link && THREAD.exec(link.pathname)?.[1];
    return !!number && number !== THREAD.exec(thread)?.[1];
  },

  *posts() {
    for (const element of document.querySelectorAll(POST)) {
      const body = own(element, `:is(${BODY}):not(:is(${DRAFTS}), :is(${DRAFTS}) *)`, POST);
      if (!body) continue;
      const first = element.closest(REVIEW_THREAD)?.querySelector(POST);
      // The same links also wrap the author's picture.
      const names = [...element.querySelectorAll(AUTHOR)].filter((it) => !body.contains(it));
      yield {
        element,
        body,
        id: idOf(element),
        parent: first && !first.contains(element) ? idOf(first) : undefined,
        author: names.map(lineOf).find(Boolean),
        time: own(element, "relative-time", POST)?.getAttribute("datetime"),
      };
    }
  },

  skips: ".zeroclipboard-container, .js-apply-changes, .handle",
  drafts: DRAFTS,
};
