// The scale benchmark's bulk work: its speed beside the first release, the bytes that it writes,
// and how long a keystroke takes meanwhile.

import { setTimeout as sleep } from "node:timers/promises";
import { percentile, printTable, type Table } from "../../../scripts/support/figures.ts";
import { Random } from "../../../scripts/support/random.ts";
import { say } from "../../../scripts/support/run.ts";
import { readLexicon } from "./archives.ts";
import { BulkArchive, EVERY_FIFTH, THE_OTHERS, type Work } from "./bulk-archive.ts";
import { sendTimed } from "./measures.ts";
import { RELEASE, releasedExtension } from "./released.ts";
import { usageOf, usageOnceQuiet } from "./usage.ts";
import { Writer } from "./writer.ts";

const VISITS = 20_000;
const VISITS_A_MESSAGE = 2_000;
const ITEMS_WITH_TEXT = 1_000;
/** From one keystroke's hits to the next keystroke. */
const KEY_PAUSE_MS = 60;
const IDLE_MS = 8_000;
/** Long enough for the index to be rewritten without what was purged. */
const MERGE_MS = 15_000;

interface Cost {
  perSecond: number;
  /** These two include the upkeep that follows. */
  cpuSeconds: number;
  megabytes: number;
}

const isMet = (met: boolean): string => (met ? "yes" : "NO");

async function using<T>(
  opening: Promise<BulkArchive>,
  measure: (archive: BulkArchive) => Promise<T>,
): Promise<T> {
  const archive = await opening;
  try {
    return await measure(archive);
  } finally {
    await archive.retrace.close();
  }
}

async function costOf({ retrace }: BulkArchive, work: Work): Promise<Cost> {
  const before = await usageOnceQuiet(retrace);
  const start = performance.now();
  const perSecond = ((await work()) * 1000) / (performance.now() - start);
  const after = await usageOnceQuiet(retrace);
  return {
    perSecond,
    cpuSeconds: after.cpuSeconds - before.cpuSeconds,
    megabytes: (after.writtenBytes - before.writtenBytes) / 1e6,
  };
}

const SPEED_ROWS = ["Add", "Purge one in five", "Purge the others"] as const;

async function addAndPurge(archive: BulkArchive): Promise<[Cost, Cost, Cost]> {
  return [
    await costOf(archive, await archive.addingVisits(VISITS, VISITS_A_MESSAGE)),
    await costOf(archive, await archive.purging(EVERY_FIFTH)),
    await costOf(archive, await archive.purging(THE_OTHERS)),
  ];
}

function reportSpeed(ours: Cost[], released: Cost[]): void {
  const table: Table = {};
  for (const [at, label] of SPEED_ROWS.entries()) {
    const [now, then] = [ours[at], released[at]] as [Cost, Cost];
    const ratio = now.perSecond / then.perSecond;
    table[label] = {
      "A second": now.perSecond,
      [`At ${RELEASE}`]: then.perSecond,
      Ratio: ratio,
      "At least 5": isMet(ratio >= 5),
      "CPU with upkeep, s": now.cpuSeconds,
      [`CPU at ${RELEASE}, s`]: then.cpuSeconds,
    };
  }
  printTable(`${VISITS.toLocaleString("en")} visits`, table);
}

function reportBytes(small: Cost, large: Cost, released: Cost): void {
  const ratio = large.megabytes / small.megabytes;
  const [few, many] = [VISITS, 10 * VISITS].map((count) => `${count.toLocaleString("en")} visits`);
  printTable("Adding", {
    "Written, MB": {
      [`${few} at ${RELEASE}`]: released.megabytes,
      [`${few}`]: small.megabytes,
      [`${many}`]: large.megabytes,
      Ratio: ratio,
      "At most 13": Number.isNaN(ratio) ? "needs Linux" : isMet(ratio <= 13),
    },
    "Visits a second": {
      [`${few} at ${RELEASE}`]: released.perSecond,
      [`${few}`]: small.perSecond,
      [`${many}`]: large.perSecond,
    },
  });
}

interface Typed {
  times: number[];
  seconds: number;
  megabytes: number;
}

/** Types for as long as `work` runs. Each time it types the same queries in the same order. */
async function typeDuring(
  { retrace }: BulkArchive,
  writer: Writer,
  work: () => Promise<unknown>,
): Promise<Typed> {
  const [random, times] = [new Random(3), [] as number[]];
  const [before, start] = [await usageOf(retrace), performance.now()];
  let isWorking = true;
  const type = async (): Promise<void> => {
    while (isWorking) {
      const whole = writer.query(random.below(ITEMS_WITH_TEXT), random);
      for (let length = 1; isWorking && length <= whole.length; length++) {
        const keystroke = { type: "search", mode: "words", query: whole.slice(0, length) };
        times.push(...(await sendTimed(retrace, [keystroke])).map(({ time }) => time));
        await sleep(KEY_PAUSE_MS);
      }
    }
  };
  const working = work().finally(() => {
    isWorking = false;
  });
  await Promise.all([working, type()]);
  const megabytes = ((await usageOf(retrace)).writtenBytes - before.writtenBytes) / 1e6;
  return { times, seconds: (performance.now() - start) / 1000, megabytes };
}

async function typeDuringEach(archive: BulkArchive, writer: Writer): Promise<[string, Typed][]> {
  const texts = Array.from({ length: ITEMS_WITH_TEXT }, (_, number) => writer.item(number));
  await (await archive.adding(texts, 100))();
  const typed: [string, Typed][] = [];
  const during = async (label: string, work: () => Promise<unknown>): Promise<void> => {
    typed.push([label, await typeDuring(archive, writer, work)]);
  };
  await usageOnceQuiet(archive.retrace);
  // The first queries load what later ones find in memory.
  await typeDuring(archive, writer, () => sleep(IDLE_MS));
  await during("Idle", () => sleep(IDLE_MS));
  await during("Adding 20,000, twice", await archive.addingVisits(2 * VISITS, VISITS));
  await during("Importing 30,000", await archive.importing(1.5 * VISITS));
  await during("Restoring 30,000", await archive.restoring(1.5 * VISITS));
  await during("Purging 60,000", await archive.purging(EVERY_FIFTH));
  await during("Merging after that", () => sleep(MERGE_MS));
  return typed;
}

function reportKeystrokes(typed: [string, Typed][]): void {
  const table: Table = {};
  const idle = percentile(typed[0]?.[1].times ?? [], 0.95);
  for (const [label, { times, seconds, megabytes }] of typed) {
    const [p95, worst] = [percentile(times, 0.95), percentile(times, 1)];
    table[label] = {
      Seconds: seconds,
      "Written, MB": megabytes,
      Keystrokes: times.length,
      "Median, ms": percentile(times, 0.5),
      "p95, ms": p95,
      "To idle": p95 / idle,
      "Worst, ms": worst,
      "Within 3 times and 1 s": isMet(p95 <= 3 * idle && worst <= 1_000),
    };
  }
  printTable("Typing, from 200,000 visits", table);
}

export async function measureBulk(): Promise<void> {
  const writer = new Writer(readLexicon(), 5);
  const peer = releasedExtension();
  say(`Adding and purging visits, at ${RELEASE} and now`);
  const released = await using(BulkArchive.open(writer, peer), addAndPurge);
  const ours = await using(BulkArchive.open(writer), addAndPurge);
  reportSpeed(ours, released);
  say("Adding ten times as many, then typing during bulk work");
  await using(BulkArchive.open(writer), async (archive) => {
    const large = await costOf(archive, await archive.addingVisits(10 * VISITS, VISITS_A_MESSAGE));
    reportBytes(ours[0], large, released[0]);
    reportKeystrokes(await typeDuringEach(archive, writer));
  });
  console.log("\nEmbedding is paused. Work is timed until it is stored and searchable by words.");
}
