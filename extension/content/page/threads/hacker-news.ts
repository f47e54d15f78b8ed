// Hacker News: rows of a table, whose indentation says what each answers.

import { lineOf } from "../site-text.ts";
import type { Forum, Post } from "./forum.ts";

const PIXELS_A_LEVEL = 40;

function postOf(element: Element): Post & { id: string | undefined } {
  return {
    element,
    id: element.id || element.querySelector(".athing")?.id,
    author: lineOf(element.querySelector('.hnuser, :is(.comhead, .subtext) a[href^="user?"]')),
    time: element.querySelector(".age")?.getAttribute("title"),
    body: element.querySelector(".commtext") ?? element.querySelector(".toptext") ?? undefined,
  };
}

function levelOf(row: Element): number {
  const width = Number(row.querySelector(".ind img")?.getAttribute("width")) / PIXELS_A_LEVEL;
  return Math.floor(Number(row.querySelector(".ind")?.getAttribute("indent") ?? width)) || 0;
}

export const hackerNews: Forum = {
  threadAt: ({ hostname, pathname, searchParams }) =>
    hostname === "news.ycombinator.com" && pathname === "/item"
      ? (searchParams.get("id") ?? undefined)
      : undefined,

  *posts() {
    const opening = document.querySelector(".fatitem");
    const link = opening?.querySelector(".titleline a")?.getAttribute("href");
    if (opening) yield { ...postOf(opening), link };
    const above: (string | undefined)[] = [];
    for (const row of document.querySelectorAll("tr.comtr")) {
      const [post, level] = [postOf(row), levelOf(row)];
      above[level] = post.id;
      yield { ...post, parent: above[level - 1] };
    }
  },

  skips: ".reply",
  drafts: "form",
};
