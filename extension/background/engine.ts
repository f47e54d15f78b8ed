// The service worker's side of the engine: starts it on demand and passes requests to it.

import { startEngineWorker } from "../engine/worker-owner.ts";
import type { Api, ArchiveStatus } from "../generated/protocol.ts";
import { EngineLink } from "../shared/engine-link.ts";
import { RequestError } from "../shared/messages.ts";
import { readSettings } from "../shared/settings.ts";
import { noteStatus } from "./badge.ts";

const START_ATTEMPTS = 30;
const ATTEMPT_MS = 1000;

/** These change nothing, or change nothing more the second time, so they are safe to repeat. */
const REPEATABLE = new Set<unknown>([
  "adopt",
  "configure",
  "status",
  "get",
  "search",
  "read",
  "related",
  "items",
  "library",
  "timeline",
  "activity",
  "pageState",
  "trash",
  "rules",
  "historyCopy",
  "recordVisits",
  "capturePage",
  "captureChat",
  "visitsToCheck",
  "confirmVisits",
  "historyRemoved",
] satisfies (keyof Api)[]);

let current: EngineLink | undefined;
let connecting: Promise<EngineLink> | undefined;

async function ensureHost(): Promise<void> {
  // Firefox has no offscreen documents, and its background page can start workers itself.
  if (!chrome.offscreen) return startEngineWorker();
  if (await chrome.offscreen.hasDocument()) return;
  await chrome.offscreen.createDocument({
    url: "host.html",
    reasons: ["WORKERS"],
    justification: "Runs the search engine in a worker.",
  });
}

async function stored(): Promise<Api["adopt"]["fields"]> {
  type Keys = { keys?: Api["adopt"]["fields"]["keys"] };
  const [settings, synced, local] = await Promise.all([
    readSettings(),
    chrome.storage.sync.get<Keys>("keys"),
    chrome.storage.local.get<Keys>("keys"),
  ]);
  return { settings, keys: { ...synced.keys, ...local.keys } };
}

async function connect(): Promise<EngineLink> {
  let reason = "it did not answer";
  for (let attempt = 0; attempt < START_ATTEMPTS; attempt++) {
    // A host that is closing exists but never answers, so each attempt looks again.
    ensureHost().catch((error: Error) => {
      reason = error.message;
    });
    const [link, fields] = await Promise.all([EngineLink.connect(ATTEMPT_MS), stored()]);
    if (!link) continue;
    await link.post({ type: "adopt", ...fields });
    current = link;
    // The Trash may have changed while this worker was not there to hear of it.
    link.post({ type: "status" }).then(
      ({ value }) => noteStatus(value as ArchiveStatus),
      () => {},
    );
    return link;
  }
  throw new RequestError("engine_stopped", `The engine could not be started: ${reason}`);
}

async function post(message: unknown): Promise<unknown> {
  if (current?.alive) return (await current.post(message)).value;
  connecting ??= connect().finally(() => {
    connecting = undefined;
  });
  return (await (await connecting).post(message)).value;
}

/** Hands the engine a message as it arrived; the engine checks it. */
export async function forward(message: { type?: unknown } | null): Promise<unknown> {
  if (!REPEATABLE.has(message?.type)) {
    // Finds out that the engine has just stopped before sending what cannot be sent twice.
    await forward({ type: "status" });
    return post(message);
  }
  try {
    return await post(message);
  } catch (error) {
    if (error instanceof RequestError && error.code === "engine_stopped") return post(message);
    throw error;
  }
}

export function engine<T extends keyof Api>(
  type: T,
  fields: Api[T]["fields"],
): Promise<Api[T]["reply"]> {
  return forward({ ...fields, type }) as Promise<Api[T]["reply"]>;
}

/** Hands over the settings and keys again, after they changed in `chrome.storage`. */
export async function adoptStored(): Promise<void> {
  await engine("adopt", await stored());
}
