// Reports new visits, once each has had time to get its title or to turn out a redirect.

import type { LeftByItself } from "../../generated/protocol.ts";
import { RequestError } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { engine } from "../engine.ts";
import { isOnTheWeb, type Listed, list, pathOf, toVisit, withVisits } from "./entries.ts";
import {
  navigationsAreTold,
  noteLeftByItself,
  recentNavigations,
  watchNavigations,
} from "./navigations.ts";

export interface Heard {
  url: string;
  time: number;
  /** When the browser told of it. A visit from another device is told late. */
  at: number;
}

/** A visit is reported after each of these. The second is for a title that comes late. */
const DELAYS_MS = [1000, 10_000];
const KEPT_MS = 30_000;

let heard: Heard[] = [];
const due = new Set<Heard>();
const reported = new WeakSet<Heard>();
let lookForHops = false;
let reporting: Promise<void> | undefined;

export function justVisited(): Heard[] {
  return heard.filter(({ at }) => Date.now() - at < KEPT_MS);
}

/** The entries of `visits`, with those that can show what kind of visit each was. */
async function entriesAround(visits: Heard[]): Promise<Listed[]> {
  const around = [...visits, ...justVisited()];
  const startTime = around.reduce((first, { time }) => Math.min(first, time), Date.now()) - 1;
  const wanted = new Set(around.map(({ url }) => url));
  const listed = (await list({ startTime })).filter(({ url = "" }) => wanted.has(url));
  if (navigationsAreTold) return listed;
  for (const path of new Set(visits.map(({ url }) => pathOf(url)))) {
    const alike = await list({ text: path, maxResults: 50 });
    listed.push(...alike.filter(({ url = "" }) => pathOf(url) === path && !wanted.has(url)));
  }
  return listed;
}

async function report(ready: Heard[], mayHaveHops: boolean): Promise<void> {
  const { history, pages, chats } = await readSettings();
  const wanted = history ? ready : [];
  if (wanted.length === 0 && !(mayHaveHops && (history || pages || chats))) return;
  const trail = wanted.length > 0 ? await withVisits(await entriesAround(wanted)) : [];
  const byUrl = Map.groupBy(wanted, ({ url }) => url);
  const visits = trail.flatMap((entry) => {
    // Still untitled, it has nothing to add, and what showed it to be a hop may have been deleted.
    const telling = byUrl.get(entry.url)?.filter((visit) => entry.title || !reported.has(visit));
    const times = new Set(telling?.map(({ time }) => time));
    const held = entry.visits.map(({ time }) => time).filter((time) => times.has(time));
    return toVisit(entry, held);
  });
  await engine("recordVisits", { visits, trail, navigations: await recentNavigations() });
  for (const visit of wanted) reported.add(visit);
}

/** One report at a time: what falls due meanwhile goes in the next. */
function reportDue(): void {
  if (reporting || (due.size === 0 && !lookForHops)) return;
  // The engine shows a failure.
  reporting = report([...due], lookForHops)
    .catch(() => {})
    .then(() => {
      reporting = undefined;
      reportDue();
    });
  due.clear();
  lookForHops = false;
}

function afterEachDelay(mark: () => void): void {
  for (const delay of DELAYS_MS) {
    setTimeout(() => {
      mark();
      reportDue();
    }, delay);
  }
}

chrome.history.onVisited.addListener(({ url = "", lastVisitTime = Date.now() }) => {
  if (!isOnTheWeb(url)) return;
  const visit = { url, time: Math.floor(lastVisitTime), at: Date.now() };
  if (visit.at - (heard[0]?.at ?? visit.at) > KEPT_MS) heard = justVisited();
  heard.push(visit);
  afterEachDelay(() => due.add(visit));
});

/** A slow redirect's page may have been stored already, also by the reader of pages. */
function lookForHopsSoon(): void {
  afterEachDelay(() => {
    lookForHops = true;
  });
}

export async function leftByItself(
  fields: LeftByItself,
  { tab, frameId, origin }: chrome.runtime.MessageSender,
): Promise<void> {
  const { url, to, shownAt } = fields;
  if (frameId !== 0 || tab?.id === undefined || URL.parse(url)?.origin !== origin) {
    throw new RequestError("forbidden", "url: a page may only speak of itself");
  }
  if (typeof to !== "string" || !Number.isSafeInteger(shownAt)) {
    throw new RequestError("bad_request", "to, shownAt: expected an address and a time");
  }
  if (tab.incognito) return;
  noteLeftByItself(tab.id, { url: String(url), to, shownAt });
  lookForHopsSoon();
}

watchNavigations(lookForHopsSoon);
