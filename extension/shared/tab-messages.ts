// What the service worker tells the content scripts that draw on a page.

import type { Shortcut } from "../generated/protocol.ts";

/** Where in a chat a hit is. */
export interface Landing {
  url: string;
  turnId: string | null;
  excerpt: string;
  /** Just before the chat's tab was opened. */
  askedAt: number;
}

export type TabMessage =
  | { type: "ownsOverlay"; secret: string }
  | { type: "overlayKeyChanged"; key: Shortcut | null }
  | { type: "besideTurnedOff" }
  | { type: "landOnTurn"; landing: Landing };
