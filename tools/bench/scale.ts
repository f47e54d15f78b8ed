// The real extension from 2,000 chats to a million items, side by side. See docs/figures.md.
//
// `npm run bench -- scale [PART…]` runs only the parts named.

import { say } from "../../scripts/support/run.ts";
import { filledArchives, type Shape } from "./scale/archives.ts";
import { measureBulk } from "./scale/bulk.ts";
import { report } from "./scale/report.ts";
import {
  measureChanges,
  measureColdStarts,
  measureSearches,
  openSubject,
  type Subject,
} from "./scale/subjects.ts";

const SHAPES: Shape[] = [
  { name: "2,000 chats", items: 2_000, chatEvery: 1 },
  { name: "10,000 items", items: 10_000, chatEvery: 5 },
  { name: "100,000 items", items: 100_000, chatEvery: 5 },
  { name: "ten years", items: 100_000, chatEvery: 5, visits: 900_000 },
];
const ARCHIVE_PARTS = { cold: measureColdStarts, typing: measureSearches, changes: measureChanges };
const PARTS = [...Object.keys(ARCHIVE_PARTS), "bulk"];

const named = process.argv.slice(2);
const unknown = named.find((name) => !PARTS.includes(name));
if (unknown) throw new Error(`There is no part named ${unknown}. Choose from ${PARTS.join(", ")}.`);
const isChosen = (part: string): boolean => named.length === 0 || named.includes(part);

async function measureArchives(): Promise<void> {
  const subjects: Subject[] = [];
  try {
    for (const archive of await filledArchives(SHAPES)) subjects.push(await openSubject(archive));
    for (const [part, measure] of Object.entries(ARCHIVE_PARTS)) {
      if (!isChosen(part)) continue;
      say(`Measuring: ${part}`);
      await measure(subjects);
    }
    report(subjects);
  } finally {
    for (const { retrace } of subjects) await retrace.close();
  }
}

if (Object.keys(ARCHIVE_PARTS).some(isChosen)) await measureArchives();
if (isChosen("bulk")) await measureBulk();
