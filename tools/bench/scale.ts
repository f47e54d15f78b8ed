// The real extension at 10,000 items and at 100,000, side by side. See docs/figures.md.

import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { percentile, printTable, type Table } from "../../scripts/support/figures.ts";
import { Random } from "../../scripts/support/random.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { say } from "../../scripts/support/run.ts";
import { type Archive, filledArchives, type Shape } from "./scale/archives.ts";
import {
  coldSearch,
  diskBytes,
  residentBytes,
  searchMeaning,
  sendTimed,
  type,
} from "./scale/measures.ts";

const SHAPES: Shape[] = [
  { name: "2,000 chats", items: 2_000, chatEvery: 1 },
  { name: "10,000 items", items: 10_000, chatEvery: 5 },
  { name: "100,000 items", items: 100_000, chatEvery: 5 },
];
const WARM_UP_QUERIES = 4;
const QUERIES = 40;
const COLD_STARTS = 9;
const SAVES = 30;
const QUERIES_WHILE_MERGING = 10;
/** Long enough for a closed worker's memory to go back, and for the engine to begin its upkeep. */
const PAUSE_MS = 2_500;

type Measure =
  "cold" | "words" | "meaning" | "merging" | "save" | "running" | "stopped" | "disk" | "files";

interface Subject extends Archive {
  retrace: Retrace;
  random: Random;
  samples: Partial<Record<Measure, number[]>>;
}

function note({ samples }: Subject, measure: Measure, ...values: number[]): void {
  samples[measure] = [...(samples[measure] ?? []), ...values];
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

async function measureSearches(subjects: Subject[]): Promise<void> {
  await inTurns(subjects, WARM_UP_QUERIES + QUERIES, async (subject, nth) => {
    const query = nextQuery(subject);
    const words = await type(subject.retrace, query);
    const meaning = await searchMeaning(subject.retrace, query);
    if (nth < WARM_UP_QUERIES) return;
    note(subject, "words", ...words);
    note(subject, "meaning", ...meaning);
  });
}

async function measureMemory(subject: Subject): Promise<void> {
  note(subject, "running", await residentBytes(subject.retrace));
  await subject.retrace.stopEngine();
  await sleep(PAUSE_MS);
  note(subject, "stopped", await residentBytes(subject.retrace));
}

/** Leaves each archive with the items that it had. */
async function measureChanges(subjects: Subject[]): Promise<void> {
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
  await inTurns(subjects, 1, ({ retrace }) => retrace.settled());
}

function report(subjects: Subject[]): void {
  const table: Table = {};
  type Of = (measure: Measure, share?: number) => number;
  function row(label: string, goal: string, figure: (of: Of) => number, base = 1): void {
    const figures = subjects.map(({ samples }) =>
      figure((measure, share = 0.5) => percentile(samples[measure] ?? [], share)),
    );
    const columns = subjects.map(({ name }, at) => [name, figures[at]]);
    table[label] = {
      ...Object.fromEntries(columns),
      Ratio: Number(figures[2]) / Number(figures[base]),
      Goal: goal,
    };
  }
  row("Keystroke, median ms", "", (of) => of("words"));
  row("Keystroke, p95 ms", "ratio 3", (of) => of("words", 0.95));
  row("Keystroke during a merge, p95 ms", "", (of) => of("merging", 0.95));
  row("Keystroke during a merge, worst ms", "", (of) => of("merging", 1));
  row("Words and meaning, median ms", "", (of) => of("meaning"));
  row("Words and meaning, p95 ms", "50 more", (of) => of("meaning", 0.95));
  row("Save an item, median ms", "ratio 2", (of) => of("save"));
  row("Cold popup to hits, median ms", "ratio 2", (of) => of("cold"), 0);
  row("Renderers with the engine, MB", "", (of) => of("running") / 1e6);
  row("Given back when it stops, MB", "150; 300", (of) => (of("running") - of("stopped")) / 1e6);
  row("Disk per item, KB", "25", (of) => of("disk") / 1e3);
  row("Of that, index and vectors, KB", "", (of) => of("files") / 1e3);
  printTable("Measure", table);
  console.log("The ratio is 100,000 items to 10,000; for the cold start, to 2,000 chats.");
  console.log(`The stored vectors are synthetic, and the queries' are real. ${cpus()[0]?.model}`);
}

const subjects: Subject[] = [];
try {
  for (const archive of await filledArchives(SHAPES)) {
    const { profile, items } = archive;
    const files = diskBytes(profile, "File System") / items;
    const samples = { files: [files], disk: [files + diskBytes(profile, "IndexedDB") / items] };
    subjects.push({
      ...archive,
      retrace: await Retrace.launch({ profile }),
      random: new Random(3),
      samples,
    });
  }
  await inTurns(subjects, 1, ({ retrace }) => retrace.settled());
  say("Starting cold");
  await inTurns(subjects, COLD_STARTS, async (subject) => {
    note(subject, "cold", await coldSearch(subject.retrace, nextQuery(subject)));
    await subject.retrace.stopEngine();
  });
  await inTurns(subjects, 1, ({ retrace }) => retrace.settled());
  say("Typing");
  await measureSearches(subjects);
  await inTurns(subjects, 1, measureMemory);
  say("Saving, forgetting and merging");
  await inTurns(subjects, 1, ({ retrace }) => retrace.settled());
  await measureChanges(subjects);
  report(subjects);
} finally {
  for (const { retrace } of subjects) await retrace.close();
}
