// The large archives, each open in a browser of its own, and what is measured on all in turn.

import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../../../scripts/support/random.ts";
import { Retrace } from "../../../scripts/support/retrace.ts";
import type { Archive } from "./archives.ts";
import {
  coldSearch,
  diskBytes,
  residentBytes,
  searchMeaning,
  sendTimed,
  type,
} from "./measures.ts";

const WARM_UP_QUERIES = 4;
const QUERIES = 40;
const COLD_STARTS = 9;
const SAVES = 30;
const QUERIES_WHILE_MERGING = 10;
/** Long enough for a closed worker's memory to go back, and for the engine to begin its upkeep. */
const PAUSE_MS = 2_500;

export type Measure =
  "cold" | "words" | "meaning" | "merging" | "save" | "running" | "stopped" | "disk" | "files";

export interface Subject extends Archive {
  retrace: Retrace;
  random: Random;
  samples: Partial<Record<Measure, number[]>>;
}

function note({ samples }: Subject, measure: Measure, ...values: number[]): void {
  samples[measure] = [...(samples[measure] ?? []), ...values];
}

/** The first start after a change of format may rebuild the derived files. */
const SETTLE_MS = 1_800_000;

export async function openSubject(archive: Archive): Promise<Subject> {
  const { profile, items, visits = 0 } = archive;
  const files = diskBytes(profile, "File System") / (items + visits);
  const samples = {
    files: [files],
    disk: [files + diskBytes(profile, "IndexedDB") / (items + visits)],
  };
  return { ...archive, retrace: await Retrace.launch({ profile }), random: new Random(3), samples };
}

function nextQuery({ writer, random, items }: Subject): string {
  return writer.query(random.below(items), random);
}

/** The archives take turns, so a busy spell slows them alike. */
async function inTurns(
  subjects: Subject[],
  times: number,
  step: (subject: Subject, nth: number) => Promise<unknown>,
): Promise<void> {
  for (let nth = 0; nth < times; nth++) for (const subject of subjects) await step(subject, nth);
}

async function settle(subjects: Subject[]): Promise<void> {
  await inTurns(subjects, 1, ({ retrace }) => retrace.settled(SETTLE_MS));
}

export async function measureColdStarts(subjects: Subject[]): Promise<void> {
  await settle(subjects);
  await inTurns(subjects, COLD_STARTS, async (subject) => {
    note(subject, "cold", await coldSearch(subject.retrace, nextQuery(subject)));
    await subject.retrace.stopEngine();
  });
}

/** Then takes the memory of an engine that has answered them all. */
export async function measureSearches(subjects: Subject[]): Promise<void> {
  await settle(subjects);
  await inTurns(subjects, WARM_UP_QUERIES + QUERIES, async (subject, nth) => {
    const query = nextQuery(subject);
    const words = await type(subject.retrace, query);
    const meaning = await searchMeaning(subject.retrace, query);
    if (nth < WARM_UP_QUERIES) return;
    note(subject, "words", ...words);
    note(subject, "meaning", ...meaning);
  });
  await inTurns(subjects, 1, measureMemory);
}

async function measureMemory(subject: Subject): Promise<void> {
  note(subject, "running", await residentBytes(subject.retrace));
  await subject.retrace.stopEngine();
  await sleep(PAUSE_MS);
  note(subject, "stopped", await residentBytes(subject.retrace));
}

/** Leaves each archive with the items that it had. */
export async function measureChanges(subjects: Subject[]): Promise<void> {
  await settle(subjects);
  const pause = (embeddingPaused: boolean): Promise<void> =>
    inTurns(subjects, 1, ({ retrace }) =>
      retrace.request("configure", { settings: { embeddingPaused } }),
    );
  await pause(true);
  await inTurns(subjects, SAVES, async (subject, nth) => {
    const items = [subject.writer.item(subject.items + nth)];
    const replies = await sendTimed(subject.retrace, [{ type: "add", items }]);
    note(subject, "save", ...replies.map(({ time }) => time));
  });
  await inTurns(subjects, SAVES, ({ retrace, writer, items }, nth) =>
    retrace.request("forget", { url: writer.item(items + nth).url }),
  );
  await sleep(2 * PAUSE_MS);
  for (const subject of subjects) {
    // Forgetting rewrites the item's segment. An item that an earlier run forgot is in a small one.
    const old = subject.writer.item(Date.now() % (subject.items / 2));
    await subject.retrace.request("forget", { url: old.url });
    for (let nth = 0; nth < QUERIES_WHILE_MERGING; nth++) {
      note(subject, "merging", ...(await type(subject.retrace, nextQuery(subject))));
    }
    await subject.retrace.request("add", { items: [old] });
  }
  await pause(false);
  await settle(subjects);
}
