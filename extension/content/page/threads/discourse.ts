// Discourse, on any host. It mounts only the posts near the view, and counts them.

import { lineOf } from "../site-text.ts";
import { type Forum, own } from "./forum.ts";

const TOPIC = /^(?:\/[^/]+)?\/t\/[^/]*[^/\d][^/]*\/(\d+)(?:\/\d+)?\/?$/;
const POST = '.topic-post article[id^="post_"]';
/** A post can unfold copies of its parent and its replies. */
const PARTS = `${POST}, .embedded-posts`;

function isDiscourse(): boolean {
  return document.querySelector('meta[name="generator"][content^="Discourse"]') !== null;
}

export const discourse: Forum = {
  threadAt({ pathname }) {
    const topic = TOPIC.exec(pathname)?.[1];
    return topic && isDiscourse() ? topic : undefined;
  },

  showsAnother(topic) {
    const shown = document.querySelector(":is(#topic, h1)[data-topic-id]");
    return shown !== null && shown.getAttribute("data-topic-id") !== topic;
  },

  title: () => lineOf(document.querySelector(".fancy-title, .header-title .topic-link")),

  *posts() {
    for (const element of document.querySelectorAll(POST)) {
      const find = (selector: string): Element | undefined => own(element, selector, PARTS);
      yield {
        element,
        id: Number(/^post_(\d{1,9})$/.exec(element.id)?.[1]),
        author: find(".names [data-user-card]")?.getAttribute("data-user-card"),
        addressee: lineOf(find(".reply-to-tab")),
        time: find(".post-date [data-time]")?.getAttribute("data-time"),
        body: find(".cooked"),
      };
    }
  },

  skips: `.badge.clicks, .lightbox .meta, .quote-controls, .cooked-selection-barrier, .poll-info,
    .poll-buttons, .poll .percentage`,
  drafts: "#reply-control, .d-editor",
};
