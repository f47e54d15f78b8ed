// Compares the visits that the engine expects with those that the browser holds.

import type { AddressVisits, ItemVisits } from "../../generated/protocol.ts";
import { engine } from "../engine.ts";
import { list, visitTimes } from "./entries.ts";

export async function lookUp({ id, addresses }: ItemVisits): Promise<ItemVisits> {
  const held = addresses.map(async ({ url }) => ({ url, times: await visitTimes(url) }));
  return { id, addresses: await Promise.all(held) };
}

/** What the browser holds of each item that lacks an expected visit. */
export async function findLacking(scope: "latest" | "all"): Promise<ItemVisits[]> {
  // Most addresses have one visit, and one listing answers for all of those.
  const listed = scope === "all" ? await list() : [];
  const last = new Map(
    listed.map(({ url, lastVisitTime = 0 }) => [url, Math.floor(lastVisitTime)]),
  );
  const isListed = ({ url, times }: AddressVisits): boolean =>
    times.every((time) => time === last.get(url));

  const lacking: ItemVisits[] = [];
  const check = async (expected: ItemVisits): Promise<void> => {
    if (expected.addresses.every(isListed)) return;
    const found = await lookUp(expected);
    const lacks = ({ times }: AddressVisits, at: number): boolean =>
      times.some((time) => !found.addresses[at]?.times.includes(time));
    if (expected.addresses.some(lacks)) lacking.push(found);
  };
  for (let after = 0; ; ) {
    const { items, reached, done } = await engine("visitsToCheck", { scope, after });
    await Promise.all(items.map(check));
    if (done) return lacking;
    after = reached;
  }
}

/** The time of the browser's oldest visit, or now. It can only be asked for by halving. */
export async function oldestVisit(): Promise<number> {
  // An end of 0 would mean no end.
  let [none, some] = [1, Date.now()];
  while (some - none > 1) {
    const endTime = Math.floor((none + some) / 2);
    const found = await chrome.history.search({ text: "", startTime: 0, endTime, maxResults: 1 });
    if (found.length > 0) some = endTime;
    else none = endTime;
  }
  return none;
}
