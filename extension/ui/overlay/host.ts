// The frame's end of the link to our content script.

import { request } from "../../shared/messages.ts";
import type { FromFrame, ToFrame } from "../../shared/overlay/port.ts";

export interface Host {
  send(message: FromFrame): void;
  listen(listener: (message: ToFrame) => void): void;
}

/**
 * Resolves once the service worker has accepted the secret that came with a port. A page that
 * embeds this frame itself has no such secret, so its port is never read or written.
 */
export function meetHost(): Promise<Host> {
  return new Promise((resolve) => {
    addEventListener("message", async ({ data: secret, ports: [port] }: MessageEvent<unknown>) => {
      if (typeof secret !== "string" || !port) return;
      await request("claimOverlay", { secret });
      resolve({
        send: (message) => port.postMessage(message),
        listen(listener) {
          port.onmessage = ({ data }: MessageEvent<ToFrame>) => listener(data);
        },
      });
    });
  });
}
