// Polls until a condition holds.

import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<T>(
  probe: () => T | Promise<T>,
  what: string = probe.toString(),
  timeoutMs = 30_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 20; ; pause = Math.min(pause * 1.5, 300)) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(pause);
  }
}
