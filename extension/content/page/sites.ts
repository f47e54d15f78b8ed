// The sites that are read by rules of their own.

import type { Site, SiteReading } from "./site-text.ts";
import type { Work } from "./slices.ts";
import { discourse } from "./threads/discourse.ts";
import { github } from "./threads/github.ts";
import { hackerNews } from "./threads/hacker-news.ts";
import { oldReddit } from "./threads/old-reddit.ts";
import { threadsOf } from "./threads/read.ts";
import { reddit } from "./threads/reddit.ts";
import { stackExchange } from "./threads/stack-exchange.ts";
import { youtube } from "./video/youtube.ts";

const FORUMS = [hackerNews, reddit, oldReddit, github, stackExchange, discourse];
const SITES: Site[] = [youtube, ...FORUMS.map(threadsOf)];

export function* readBySite(): Work<SiteReading> {
  const url = new URL(location.href);
  let outcome: SiteReading;
  for (const site of SITES) {
    const reading = yield* site.read(site.nameAt(url));
    if (reading && reading !== "unmatched") return reading;
    outcome ??= reading;
  }
  return outcome;
}

/** Whether both addresses lead to one thread or video, so that a visit goes on. */
export function isSameItem(one: string, other: string): boolean {
  return SITES.some(({ nameAt }) => {
    const name = nameAt(new URL(one));
    return name !== undefined && name === nameAt(new URL(other));
  });
}
