// Puts the script that copies a video's captions on YouTube, while pages are being saved.

import type { Settings } from "../generated/protocol.ts";
import { CAPTION_SITES } from "../shared/captions.ts";

const ID = "captions";

let lastChange: Promise<void> = Promise.resolve();

async function apply(wanted: boolean): Promise<void> {
  const registered = await chrome.scripting.getRegisteredContentScripts({ ids: [ID] });
  if (wanted === registered.length > 0) return;
  if (!wanted) return chrome.scripting.unregisterContentScripts({ ids: [ID] });
  const where = { matches: CAPTION_SITES, world: "MAIN", runAt: "document_start" } as const;
  await chrome.scripting.registerContentScripts([
    { id: ID, js: ["content-captions.js"], ...where },
  ]);
}

export function applyCaptions({ pages }: Settings): Promise<void> {
  const applied = lastChange.then(() => apply(pages));
  lastChange = applied.catch(() => {});
  return applied;
}
