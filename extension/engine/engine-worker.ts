// The worker that runs the engine: the archive's only writer. It ends itself after a long idle,
// which is the only way to give WASM memory back, and after a crash.

import init, { type EngineHost, Retrace } from "../generated/engine/engine.js";
import type { CodedError, Event as EngineEvent } from "../generated/protocol.ts";
import {
  type Answered,
  ENGINE_LOCK,
  type Posted,
  PRESENCE_CHANNEL,
  REQUESTS_CHANNEL,
} from "../shared/engine-link.ts";
import { EVENTS_CHANNEL } from "../shared/events.ts";
import { codedError } from "../shared/messages.ts";
import { EncoderPool } from "./encoder/pool.ts";
import type { ToWorker } from "./worker-owner.ts";

const IDLE_MS = 10 * 60_000;
const TICK_MS = 500;

const requests = new BroadcastChannel(REQUESTS_CHANNEL);
const presence = new BroadcastChannel(PRESENCE_CHANNEL);
const events = new BroadcastChannel(EVENTS_CHANNEL);
const encoders = new EncoderPool();
const unanswered = new Set<Posted>();
const busyLanes = new Set<number>();
let activeAt = Date.now();
let hasCrashed = false;
/** The latest word of an upgrade under way. It is repeated, for pages that open meanwhile. */
let upgrading: EngineEvent | undefined;

function reply(posted: Posted, envelope: Answered["envelope"]): void {
  if (!unanswered.delete(posted)) return;
  const channel = new BroadcastChannel(posted.replyTo);
  channel.postMessage({ id: posted.id, envelope } satisfies Answered);
  channel.close();
}

function stop(): void {
  requests.close();
  presence.close();
  encoders.close();
  postMessage("stopped");
}

const host: EngineHost = {
  announce(event: EngineEvent) {
    if (event.type === "upgrading") upgrading = event.progress < 1 ? event : undefined;
    events.postMessage(event);
  },
  // Unlike a timer, this is not delayed, and unlike a promise, it lets messages through.
  breathe: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(null);
    }),
  crashed(reason) {
    // One panic sets off others, and then a trap.
    if (hasCrashed) return;
    hasCrashed = true;
    const message = `The engine failed and restarts with the next request. Nothing that was saved is lost. (${reason})`;
    const error: CodedError = { code: "internal", message };
    for (const posted of unanswered) reply(posted, { ok: false, error });
    events.postMessage({ type: "crashed", error } satisfies EngineEvent);
    stop();
  },
};

const locked = new Promise<void>((resolve) => {
  void navigator.locks.request(ENGINE_LOCK, () => {
    resolve();
    return new Promise(() => {});
  });
});
const compiled = init({ module_or_path: "engine_bg.wasm" });

let opening: Promise<Retrace> | undefined;

/** After a failure to open, such as a full disk, the next request tries again. */
function opened(): Promise<Retrace> {
  opening ??= Promise.all([locked, compiled])
    .then(() => Retrace.open(host, encoders))
    .catch((error: unknown) => {
      opening = upgrading = undefined;
      throw error;
    });
  return opening;
}

/** Set once the engine has the user's settings. No background work may run before that. */
let configured: Retrace | undefined;

async function drive(engine: Retrace, lane: number): Promise<void> {
  if (busyLanes.has(lane)) return;
  busyLanes.add(lane);
  while (await engine.step(lane)) {
    activeAt = Date.now();
    await host.breathe();
  }
  busyLanes.delete(lane);
}

function driveLanes(): void {
  if (!configured) return;
  for (let lane = 0; lane < Retrace.lanes(); lane++) void drive(configured, lane);
}

async function answer(posted: Posted): Promise<void> {
  unanswered.add(posted);
  try {
    const engine = await opened();
    if (!configured && (posted.message as { type?: unknown }).type !== "adopt") {
      throw { code: "engine_stopped", message: "The engine is starting. Try again." };
    }
    const [value, bytes] = await engine.handle(posted.message, posted.files);
    configured = engine;
    reply(posted, { ok: true, value: { value, bytes } });
  } catch (error) {
    reply(posted, {
      ok: false,
      error: error instanceof Error ? codedError(error) : (error as CodedError),
    });
  }
  activeAt = Date.now();
  setTimeout(driveLanes);
}

requests.onmessage = ({ data }: MessageEvent<Posted>) => void answer(data);
addEventListener("message", ({ data }: MessageEvent<ToWorker>) =>
  encoders.setOnBattery(data.onBattery),
);

// A trap that is not a panic, such as running out of memory, leaves the module just as unusable.
addEventListener("error", (event) => {
  event.preventDefault();
  host.crashed(event.message);
});
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason instanceof WebAssembly.RuntimeError) host.crashed(reason.message);
});

void locked.then(() => {
  presence.onmessage = ({ data }: MessageEvent<string>) =>
    data === "hello" && presence.postMessage("ready");
  presence.postMessage("ready");
});
// Starts loading before the first request, which then reports any failure.
opened().catch(() => {});

setInterval(() => {
  if (upgrading) events.postMessage(upgrading);
  if (unanswered.size === 0 && busyLanes.size === 0 && Date.now() - activeAt > IDLE_MS) stop();
  else driveLanes();
}, TICK_MS);
