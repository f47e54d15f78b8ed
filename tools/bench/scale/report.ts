// Prints what the scale benchmark measured, and holds it against the goals.

import { cpus } from "node:os";
import { percentile, printTable, type Table } from "../../../scripts/support/figures.ts";
import type { Measure, Subject } from "./subjects.ts";

type Figure = (subject: Subject) => number;

/** Not a number if that part was not run. */
function figure(measure: Measure, share = 0.5, unit = 1): Figure {
  return ({ samples }) => percentile(samples[measure] ?? [], share) / unit;
}

const keystroke = figure("words", 0.95);
const merging = figure("merging", 0.95);
const worstMerging = figure("merging", 1);
const meaning = figure("meaning", 0.95);
const save = figure("save");
const cold = figure("cold");
const running = figure("running", 0.5, 1e6);
const memory: Figure = (subject) => running(subject) - figure("stopped", 0.5, 1e6)(subject);
const disk = figure("disk", 0.5, 1e3);

const ROWS: Record<string, Figure> = {
  "Keystroke, median ms": figure("words"),
  "Keystroke, p95 ms": keystroke,
  "Keystroke during a merge, p95 ms": merging,
  "Keystroke during a merge, worst ms": worstMerging,
  "Words and meaning, median ms": figure("meaning"),
  "Words and meaning, p95 ms": meaning,
  "Save an item, median ms": save,
  "Cold popup to hits, median ms": cold,
  "Renderers with the engine, MB": running,
  "Given back when it stops, MB": memory,
  "Disk per item, KB": disk,
  "Of that, index and vectors, KB": figure("files", 0.5, 1e3),
};

/** `subjects` are 2,000 chats, 10,000 items, 100,000 items and ten years, in that order. */
export function report(subjects: Subject[]): void {
  const figures: Table = {};
  for (const [label, of] of Object.entries(ROWS)) {
    if (subjects.some((subject) => Number.isNaN(of(subject)))) continue;
    figures[label] = Object.fromEntries(subjects.map((subject) => [subject.name, of(subject)]));
  }
  printTable("Measure", figures);

  const [chats, small, large, decade] = subjects as [Subject, Subject, Subject, Subject];
  const goals: Table = {};
  function goal(label: string, value: number, limit: number): void {
    if (Number.isNaN(value)) return;
    goals[label] = { Figure: value, "At most": limit, Met: value <= limit ? "yes" : "NO" };
  }
  goal("Keystroke p95, 100,000 items to 10,000", keystroke(large) / keystroke(small), 3);
  goal("Keystroke p95, ten years to 100,000 items", keystroke(decade) / keystroke(large), 3);
  for (const subject of [large, decade]) {
    goal(
      `Keystroke p95, merging to idle, ${subject.name}`,
      merging(subject) / keystroke(subject),
      3,
    );
    goal(`Worst keystroke while merging, ${subject.name}, ms`, worstMerging(subject), 1_000);
  }
  goal("Words and meaning p95, 100,000 items less 10,000, ms", meaning(large) - meaning(small), 50);
  goal("Saving an item, 100,000 items to 10,000", save(large) / save(small), 2);
  goal("Cold start, 100,000 items to 2,000 chats", cold(large) / cold(chats), 2);
  goal("Memory, 10,000 items, MB", memory(small), 150);
  goal("Memory, 100,000 items, MB", memory(large), 180);
  goal("Memory, ten years, MB", memory(decade), 350);
  goal("Disk per item, 100,000 items, KB", disk(large), 25);
  printTable("Goal", goals);
  console.log("\nTen years is the 100,000 items and 900,000 title-only visits.");
  console.log(`The stored vectors are synthetic, and the queries' are real. ${cpus()[0]?.model}`);
}
