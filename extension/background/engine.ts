// The service worker's link to the engine. It alone starts the engine and hands it the settings.

import { endEngineWorker, startEngineWorker } from "../engine/worker-owner.ts";
import type { Api } from "../generated/protocol.ts";
import { EngineLink } from "../shared/engine-link.ts";
import { readSettings } from "../shared/settings.ts";
import { noteStatus } from "./badge.ts";

async function stored(): Promise<Api["adopt"]["fields"]> {
  type Keys = { keys?: Api["adopt"]["fields"]["keys"] };
  const [settings, synced, local] = await Promise.all([
    readSettings(),
    chrome.storage.sync.get<Keys>("keys"),
    chrome.storage.local.get<Keys>("keys"),
  ]);
  return { settings, keys: { ...synced.keys, ...local.keys } };
}

// Firefox has no offscreen documents, and its background page can start workers itself.
export const link: EngineLink = new EngineLink({
  async start() {
    if (!chrome.offscreen) return startEngineWorker();
    if (await chrome.offscreen.hasDocument()) return;
    await chrome.offscreen.createDocument({
      url: "host.html",
      reasons: ["WORKERS"],
      justification: "Runs the search engine in a worker.",
    });
  },
  end: async () => (chrome.offscreen ? chrome.offscreen.closeDocument() : endEngineWorker()),
  async firstRequest() {
    const fields = await stored();
    // The Trash may have changed while this worker was not there to hear of it.
    engine("status", {}).then(noteStatus, () => {});
    return { type: "adopt", ...fields };
  },
});

export async function engine<T extends keyof Api>(
  type: T,
  fields: Api[T]["fields"],
): Promise<Api[T]["reply"]> {
  return (await link.post({ ...fields, type })).value as Api[T]["reply"];
}

/** Hands over the settings and keys again, after they changed in `chrome.storage`. */
export async function adoptStored(): Promise<void> {
  await engine("adopt", await stored());
}
