// The engine's worker: it passes messages between the channels, the runtime and the encoders.

import init, { type EngineHost, Retrace } from "../generated/engine/engine.js";
import type { CodedError, Event as EngineEvent } from "../generated/protocol.ts";
import {
  ENGINE_LOCK,
  type EngineReply,
  type Posted,
  PRESENCE_CHANNEL,
  postOnce,
  REQUESTS_CHANNEL,
  type ToEngine,
} from "../shared/engine-channels.ts";
import { EVENTS_CHANNEL } from "../shared/events.ts";
import type { Envelope } from "../shared/messages.ts";
import { askBuiltIn } from "./built-in-chat.ts";
import { encoderWorkers } from "./encoder/workers.ts";
import { syncFolders } from "./sync-folder.ts";
import type { FromWorker, ToWorker } from "./worker-owner.ts";

const UPGRADE_NOTICE_MS = 500;
const UNSENDABLE: CodedError = {
  code: "internal",
  message: "Retrace did that, but could not pass the answer on. It may be too large.",
};

const CRASHED: CodedError = {
  code: "internal",
  message: "The engine failed and starts again by itself. Nothing that was saved is lost.",
};

const life = `${ENGINE_LOCK}:${crypto.randomUUID()}`;
const requests = new BroadcastChannel(REQUESTS_CHANNEL);
const events = new BroadcastChannel(EVENTS_CHANNEL);
let runtime: Retrace | undefined;
let onBattery = false;
let hasEnded = false;
/** The latest word of an upgrade under way. It is repeated, for pages that open meanwhile. */
let upgrading: EngineEvent | undefined;

// Unlike a timer, a message is not delayed, and unlike a promise, it lets other messages through.
const turns = new MessageChannel();
const yielded: (() => void)[] = [];
turns.port1.onmessage = () => yielded.shift()?.();

function end(how: FromWorker): void {
  hasEnded = true;
  requests.close();
  // After the replies that are already on their way out.
  setTimeout(() => postMessage(how));
}

const host: EngineHost = {
  announce(event: EngineEvent) {
    if (event.type === "upgrading") upgrading = event.progress < 1 ? event : undefined;
    events.postMessage(event);
  },
  yieldNow: () =>
    new Promise((resolve) => {
      yielded.push(resolve);
      turns.port2.postMessage(null);
    }),
  askBuiltIn,
  languages: () => navigator.languages,
  ended: () => end("ended"),
  crashed(reason) {
    // One panic sets off others, and then a trap.
    if (hasEnded) return;
    end("ended");
    console.error(`The engine failed: ${reason}`);
    postOnce(PRESENCE_CHANNEL, { type: "crashed", life, error: CRASHED });
    events.postMessage({ type: "crashed", error: CRASHED } satisfies EngineEvent);
  },
};

async function outcomeOf(engine: Retrace, posted: Posted): Promise<Envelope<EngineReply>> {
  try {
    const [value, bytes] = await engine.submit(posted.message, posted.files, posted.sentAt);
    return { ok: true, value: { value, bytes } };
  } catch (error) {
    return { ok: false, error: error instanceof Error ? UNSENDABLE : (error as CodedError) };
  }
}

async function answer(engine: Retrace, asked: ToEngine): Promise<void> {
  const { id, replyTo } = asked;
  if (asked.type === "ping") return postOnce(replyTo, { type: "pong", id, life });
  if (asked.life !== life) return;
  const envelope = await outcomeOf(engine, asked);
  // No request is answered during an upgrade, unless the upgrade has failed.
  if (!envelope.ok && envelope.error.code !== "cancelled") upgrading = undefined;
  try {
    postOnce(replyTo, { type: "reply", id, envelope });
  } catch {
    postOnce(replyTo, { type: "reply", id, envelope: { ok: false, error: UNSENDABLE } });
  }
}

function holdForGood(lock: string): Promise<void> {
  return new Promise((held) => navigator.locks.request(lock, () => new Promise(() => held())));
}

async function start(): Promise<void> {
  const compiled = init({ module_or_path: "engine_bg.wasm" });
  await Promise.all([compiled, holdForGood(ENGINE_LOCK), holdForGood(life)]);
  const workers = encoderWorkers(() => (hasEnded ? undefined : runtime));
  const engine = new Retrace(host, workers, syncFolders, navigator.hardwareConcurrency);
  runtime = engine;
  engine.setOnBattery(onBattery);
  requests.onmessage = ({ data }: MessageEvent<ToEngine>) => void answer(engine, data);
  postOnce(PRESENCE_CHANNEL, { type: "started" });
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  onBattery = data.onBattery;
  runtime?.setOnBattery(onBattery);
});

// A trap that is not a panic, such as running out of memory, leaves the module just as unusable.
addEventListener("error", (event) => {
  event.preventDefault();
  host.crashed(event.message);
});
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason instanceof WebAssembly.RuntimeError) host.crashed(reason.message);
});

setInterval(() => upgrading && events.postMessage(upgrading), UPGRADE_NOTICE_MS);

start().catch((error: unknown) => {
  console.error(error);
  end("failedToStart");
});
