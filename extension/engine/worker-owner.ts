// Starts the engine's worker, tells it what a worker cannot see, and ends it.

import { PRESENCE_CHANNEL, postOnce } from "../shared/engine-channels.ts";

export type ToWorker = { onBattery: boolean };
/** Its only message to its owner is that it has finished. */
export type FromWorker = "ended" | "failedToStart";

type Battery = EventTarget & { charging: boolean };

const KEEP_AWAKE_MS = 10_000;

let running: { worker: Worker; keepAwake: ReturnType<typeof setInterval> } | undefined;

async function reportPower(to: Worker): Promise<void> {
  const battery = await (navigator as { getBattery?(): Promise<Battery> }).getBattery?.();
  const report = (): void => to.postMessage({ onBattery: !battery?.charging } satisfies ToWorker);
  battery?.addEventListener("chargingchange", report);
  if (battery) report();
}

export function endEngineWorker(): void {
  clearInterval(running?.keepAwake);
  running?.worker.terminate();
  running = undefined;
}

/** Does nothing while one is running. */
export function startEngineWorker(onEnded?: () => void): void {
  if (running) return;
  const worker = new Worker("engine-worker.js", { type: "module" });
  // Firefox unloads a background page, with its worker, 30 seconds after its last API call.
  const keepAwake = setInterval(() => void chrome.runtime.getPlatformInfo?.(), KEEP_AWAKE_MS);
  running = { worker, keepAwake };
  function ended(how: FromWorker): void {
    if (how === "failedToStart") postOnce(PRESENCE_CHANNEL, { type: how });
    endEngineWorker();
    onEnded?.();
  }
  worker.onmessage = ({ data }: MessageEvent<FromWorker>) => ended(data);
  worker.onerror = () => ended("failedToStart");
  void reportPower(worker);
}
