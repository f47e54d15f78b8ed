// Starts the engine's worker, tells it what a worker cannot see, and ends it when it asks.

export type ToWorker = { onBattery: boolean };

type Battery = EventTarget & { charging: boolean };

const KEEP_AWAKE_MS = 10_000;

let worker: Worker | undefined;

async function reportPower(to: Worker): Promise<void> {
  const battery = await (navigator as { getBattery?(): Promise<Battery> }).getBattery?.();
  const report = (): void => to.postMessage({ onBattery: !battery?.charging } satisfies ToWorker);
  battery?.addEventListener("chargingchange", report);
  if (battery) report();
}

/** Does nothing while one is running. Its only message to its host is that it has finished. */
export function startEngineWorker(onStopped?: () => void): void {
  if (worker) return;
  const started = new Worker("engine-worker.js", { type: "module" });
  worker = started;
  // Firefox unloads a background page, with its worker, 30 seconds after its last API call.
  const keepAwake = setInterval(() => void chrome.runtime.getPlatformInfo?.(), KEEP_AWAKE_MS);
  started.onmessage = started.onerror = (): void => {
    clearInterval(keepAwake);
    started.terminate();
    worker = undefined;
    onStopped?.();
  };
  void reportPower(started);
}
