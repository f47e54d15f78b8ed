// The engine's announcements, which reach every page and the service worker.

import type { Event as EngineEvent } from "../generated/protocol.ts";

export const EVENTS_CHANNEL = "retrace:events";

/** Listens to the engine without starting it. Returns a function that stops listening. */
export function onEngineEvent(listener: (event: EngineEvent) => void): () => void {
  const channel = new BroadcastChannel(EVENTS_CHANNEL);
  channel.onmessage = ({ data }: MessageEvent<EngineEvent>) => listener(data);
  return () => channel.close();
}
