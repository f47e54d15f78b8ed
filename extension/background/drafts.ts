// Drops the unsaved edits of a locus that has been forgotten or erased, with no page open too.

import { dropDraft, readDrafts } from "../shared/drafts.ts";
import { onEngineEvent } from "../shared/events.ts";
import { engine } from "./engine.ts";

let lastSweep: Promise<void> = Promise.resolve();
let isQueued = false;

async function sweep(): Promise<void> {
  isQueued = false;
  for (const { key, id } of await readDrafts()) {
    const found = await engine("items", { ids: [id], trashed: true });
    if (found.length === 0) await dropDraft(key);
  }
}

onEngineEvent(({ type }) => {
  if (type !== "changed" || isQueued) return;
  isQueued = true;
  // After a failure, the next change tries again.
  lastSweep = lastSweep.then(sweep).catch(() => {});
});
