// A capture script's line to the service worker, and its lifetime.

import type { PageState } from "../generated/protocol.ts";
import { READ_NOW, type Reading } from "../shared/capture.ts";
import { type Fields, type Reply, request } from "../shared/messages.ts";

type CaptureType = "capturePage" | "captureChat" | "captureResponse" | "capturePdf";

const life = new AbortController();
const runtime = chrome.runtime;

/** Fires when a newer copy of the script takes over, or the extension is updated or disabled. */
export const retired: AbortSignal = life.signal;

/** Takes over from any earlier copy of the script. `read` answers "Save now". */
export function takeOver(read: () => Promise<Reading>): void {
  const world = globalThis as { retraceCapture?: AbortController };
  world.retraceCapture?.abort();
  world.retraceCapture = life;
  const answer = (
    message: { type?: unknown },
    _: unknown,
    reply: (to: Reading) => void,
  ): boolean => {
    if (message.type !== READ_NOW || retired.aborted) return false;
    void read().then(reply);
    return true;
  };
  runtime.onMessage.addListener(answer);
}

/** An update leaves old scripts running with no extension behind them, and tells them nothing. */
export function isRetired(): boolean {
  if (!runtime.id) life.abort();
  return retired.aborted;
}

async function deliver<T extends CaptureType | "siteSettings" | "leftByItself">(
  type: T,
  fields: Fields<T>,
): Promise<Reply<T> | null> {
  const done = new AbortController();
  // A reply that comes while the page is in the back/forward cache is lost.
  const isLost = new Promise<null>((resolve) => {
    addEventListener("pageshow", ({ persisted }) => persisted && resolve(null), done);
  });
  try {
    return isRetired() ? null : await Promise.race([request(type, fields, retired), isLost]);
  } catch (error) {
    if (!isRetired()) console.warn("Retrace could not save this page:", error);
    return null;
  } finally {
    done.abort();
  }
}

export async function captureIsOn(): Promise<boolean> {
  return (await deliver("siteSettings", {}))?.capture === true;
}

export function reportLeaving(fields: Fields<"leftByItself">): void {
  void deliver("leftByItself", fields);
}

/** Resolves to `null` if the capture could not be delivered. */
export function submit<T extends CaptureType>(
  type: T,
  fields: Fields<T>,
): Promise<PageState | null> {
  return deliver(type, fields);
}
