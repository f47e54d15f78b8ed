// Drops the unsaved edits of a locus that has been forgotten or erased, with no page open too.
// Their files go at once. While Undo can bring the locus back, they wait in memory.

import { UNDO_TIME } from "../generated/protocol.ts";
import {
  type Draft,
  dropDraft,
  fileDraft,
  holdDraft,
  readDrafts,
  unfileDraft,
} from "../shared/drafts.ts";
import { onEngineEvent } from "../shared/events.ts";
import { engine } from "./engine.ts";
import { TaskQueue } from "./task-queue.ts";

const sweeps = new TaskQueue();
let isQueued = false;
let nextSweep: ReturnType<typeof setTimeout> | undefined;

function inTurn(task: () => Promise<void>): Promise<void> {
  // After a failure, the next change tries again.
  return sweeps.run(task).catch(() => {});
}

async function sweepOne({ goneAt, ...draft }: Draft): Promise<void> {
  const found = await engine("items", { ids: [draft.id], trashed: true });
  if (found.length > 0) {
    if (goneAt !== undefined) await Promise.all([holdDraft(draft), fileDraft(draft)]);
    return;
  }
  if (goneAt !== undefined && Date.now() - goneAt >= UNDO_TIME) return dropDraft(draft.key);
  clearTimeout(nextSweep);
  nextSweep = setTimeout(sweepSoon, UNDO_TIME / 5);
  if (goneAt !== undefined) return;
  await Promise.all([unfileDraft(draft.key), holdDraft({ ...draft, goneAt: Date.now() })]);
}

function sweepSoon(): void {
  if (isQueued) return;
  isQueued = true;
  void inTurn(async () => {
    isQueued = false;
    for (const draft of await readDrafts()) await sweepOne(draft);
  });
}

/** For erasing everything, which has no Undo. It never fails. */
export function dropAllDrafts(): Promise<void> {
  return inTurn(async () => {
    for (const { key } of await readDrafts()) await dropDraft(key);
  });
}

onEngineEvent(({ type }) => type === "changed" && sweepSoon());
