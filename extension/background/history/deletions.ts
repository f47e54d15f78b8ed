// Follows deletions from the browser's history. The browser says little about them, so the engine
// is kept told which visits the browser holds, and a deletion is found by comparing again.

import type { Deletion } from "../../generated/protocol.ts";
import { onEngineEvent } from "../../shared/events.ts";
import { readSettings } from "../../shared/settings.ts";
import { engine } from "../engine.ts";
import { TaskQueue } from "../task-queue.ts";
import { findLacking, lookUp, oldestVisit } from "./compare.ts";
import { addDeletion, dropOldest, waitingDeletions } from "./deletion-queue.ts";
import { visitTimes } from "./entries.ts";
import { navigationsAreTold } from "./navigations.ts";
import { justVisited } from "./visits.ts";

interface Marks {
  /** The browser's oldest visit, when it was last looked for. */
  historyHeldSince?: number;
  /** How far through the archive's changes visits have been confirmed. */
  historyConfirmedTo?: number;
}

/** The browser reports one deletion as several events, such as one for each day that it covers. */
const BURST_MS = 600;
/** Chrome expires a visit at 90 days. */
const MAY_EXPIRE_MS = 89 * 86_400_000;
const LONGEST_WAIT_MS = 60_000;
const RETRY_ALARM = "history-deletions";

/** Counts events, so that a look at the history can tell that a deletion overtook it. */
let eventsHeard = 0;
let burst: ReturnType<typeof setTimeout> | undefined;
const tasks = new TaskQueue();
let isCatchUpQueued = false;

const marks = (): Promise<Marks> =>
  chrome.storage.local.get<Marks>(["historyHeldSince", "historyConfirmedTo"]);
/** A mark that cannot be written, on a full disk, only costs some work again. */
const mark = (changes: Marks): Promise<void> => chrome.storage.local.set(changes).catch(() => {});

function inTurn(task: () => Promise<void>): Promise<unknown> {
  // The engine shows a failure, and the alarm tries again.
  return tasks.run(task).catch(() => {});
}

async function describe(allHistory: boolean, urls: string[]): Promise<Deletion> {
  const at = Date.now();
  const recent = Map.groupBy(justVisited().slice(-100), ({ url }) => url);
  const gone = [...recent].map(async ([url, visits]) => {
    const held = await visitTimes(url).catch(() => undefined);
    return visits.map(({ time }) => time).filter((time) => held && !held.includes(time));
  });
  const [{ followDeletions: followed }, { historyHeldSince: heldSince }, times] = await Promise.all(
    [readSettings(), marks(), Promise.all(gone)],
  );
  return { at, followed, allHistory, heldSince, urls, justVisited: times.flat() };
}

/** The browser's expiry is one event that moves its oldest visit on from about 90 days ago. */
async function isExpiry([only, ...others]: Deletion[], oldest: number): Promise<boolean> {
  const { historyHeldSince: before = oldest } = await marks();
  if (!only || others.length > 0 || only.allHistory || only.justVisited.length > 0) return false;
  return oldest > before && only.at - before > MAY_EXPIRE_MS;
}

async function followDeletions(deletions: Deletion[]): Promise<void> {
  const oldest = await oldestVisit();
  const expiry = await isExpiry(deletions, oldest);
  const mayMatter = !expiry || deletions.some(({ urls }) => urls.length > 0);
  if (mayMatter && (await readSettings()).onboarded) {
    const needsNoComparing = expiry || deletions.every(({ allHistory }) => allHistory);
    const found = needsNoComparing ? [] : await findLacking("all");
    // The comparison may have seen part of a later deletion, so it starts over for both.
    const soFar = needsNoComparing ? deletions : await waitingDeletions();
    const waited = Date.now() - (deletions[0]?.at ?? 0);
    if (soFar.length > deletions.length && waited < LONGEST_WAIT_MS) return;
    await engine("historyRemoved", { deletions: soFar, found, byItself: expiry });
  }
  await mark({ historyHeldSince: oldest });
  await dropOldest(deletions.length);
}

async function confirmVisits(): Promise<void> {
  const heardBefore = eventsHeard;
  const { historyConfirmedTo: start = 0 } = await marks();
  for (let after = start; ; ) {
    const at = Date.now();
    const { items, reached, done } = await engine("visitsToCheck", { scope: "unconfirmed", after });
    const found = await Promise.all(items.map(lookUp));
    if (eventsHeard !== heardBefore) return;
    if (found.length > 0) await engine("confirmVisits", { at, found });
    if (reached !== after) await mark({ historyConfirmedTo: reached });
    if (done) return;
    after = reached;
  }
}

/** Deletions come first. `confirm` is for when the engine is known to be running. */
async function catchUp(confirm: boolean): Promise<void> {
  const deletions = await waitingDeletions();
  if (burst !== undefined) return;
  if (deletions.length > 0) await followDeletions(deletions);
  if ((await waitingDeletions()).length > 0 || burst !== undefined) return;
  if (deletions.length > 0) await chrome.alarms.clear(RETRY_ALARM);
  if (confirm) await confirmVisits();
}

/** Writes off visits that went with no event, as a crash loses the last few. Nobody deleted them. */
async function writeOffLostVisits(): Promise<void> {
  const heardBefore = eventsHeard;
  if (burst !== undefined || (await waitingDeletions()).length > 0) return;
  if ((await findLacking("latest")).length === 0) return;
  const found = await findLacking("all");
  const lost = { at: Date.now(), followed: false, allHistory: false, urls: [], justVisited: [] };
  if (eventsHeard === heardBefore)
    await engine("historyRemoved", { deletions: [lost], found, byItself: true });
}

/** For when the browser or the extension starts. */
export function resumeFollowing(): Promise<unknown> {
  return inTurn(async () => {
    if ((await waitingDeletions()).length > 0) await keepTrying();
    else await mark({ historyHeldSince: await oldestVisit() });
    if (!(await readSettings()).onboarded) return;
    // Firefox has no event for deleting some of a page's visits, so there they were deleted.
    if (navigationsAreTold) await writeOffLostVisits();
    await catchUp(true);
  });
}

function keepTrying(): Promise<void> {
  return chrome.alarms.create(RETRY_ALARM, { periodInMinutes: 0.5 });
}

chrome.history.onVisitRemoved.addListener(({ allHistory, urls = [] }) => {
  eventsHeard++;
  void addDeletion(describe(allHistory, urls));
  void keepTrying();
  clearTimeout(burst);
  burst = setTimeout(() => {
    burst = undefined;
    void inTurn(() => catchUp(false));
  }, BURST_MS);
});

chrome.alarms.onAlarm.addListener(({ name }) => {
  if (name !== RETRY_ALARM) return;
  void inTurn(async () => {
    if ((await waitingDeletions()).length === 0) await chrome.alarms.clear(RETRY_ALARM);
    else await catchUp(false);
  });
});

onEngineEvent(({ type }) => {
  if (type !== "changed" || isCatchUpQueued) return;
  isCatchUpQueued = true;
  void inTurn(() => {
    isCatchUpQueued = false;
    return catchUp(true);
  });
});
