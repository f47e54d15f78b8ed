// What all of a browser's processes have used so far, by the system's own counters.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Retrace } from "../../../scripts/support/retrace.ts";
import { until } from "../../../scripts/support/until.ts";

/** Longer than the lull for which the engine's upkeep waits. */
const QUIET_MS = 3_000;
const QUIET_CPU_SECONDS = 0.15;

export interface Usage {
  cpuSeconds: number;
  /** Not a number outside Linux. */
  writtenBytes: number;
}

function writtenBy(id: number): number {
  if (process.platform !== "linux") return Number.NaN;
  try {
    return Number(readFileSync(`/proc/${id}/io`, "utf8").match(/^write_bytes: (\d+)/m)?.[1]);
  } catch (error) {
    // The process has ended since it was listed.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return 0;
    throw error;
  }
}

export async function usageOf(retrace: Retrace): Promise<Usage> {
  const session = await retrace.context.browser()?.newBrowserCDPSession();
  const processes = (await session?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
  await session?.detach();
  return {
    cpuSeconds: processes.reduce((sum, { cpuTime }) => sum + cpuTime, 0),
    writtenBytes: processes.reduce((sum, { id }) => sum + writtenBy(id), 0),
  };
}

/** Waits until the browser has stopped working, upkeep and the database's merges included. */
export function usageOnceQuiet(retrace: Retrace): Promise<Usage> {
  const ifQuiet = async (): Promise<Usage | undefined> => {
    const before = await usageOf(retrace);
    await sleep(QUIET_MS);
    const after = await usageOf(retrace);
    return after.cpuSeconds - before.cpuSeconds < QUIET_CPU_SECONDS ? after : undefined;
  };
  return until(ifQuiet, "the browser to fall quiet", 300_000);
}
