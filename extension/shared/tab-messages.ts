// The requests that bring people to Retrace and to what it found.

import type { Hit, Shortcut } from "../generated/protocol.ts";

/** A hit, or an item from a list, which has no passage. */
export type Openable = Pick<Hit, "id" | "kind" | "url"> &
  Partial<Pick<Hit, "openUrl" | "passage" | "excerpt">>;

declare module "./messages.ts" {
  interface BrowserApi {
    /** Opens a hit at its passage: on its site, or with `stored` in the reader. */
    openHit: { fields: { hit: Openable; query: string; stored?: boolean }; reply: null };
    /** Opens the stored copy that was offered to this tab when its turn was not there. */
    openOfferedCopy: { fields: Record<string, never>; reply: null };
    openPanel: { fields: Record<string, never>; reply: null };
    /** An overlay frame shows the secret that our content script handed it. */
    claimOverlay: { fields: { secret: string }; reply: null };
  }
}

/** Where in a chat a hit is. */
export interface Landing {
  url: string;
  turnId: string | null;
  excerpt: string;
  /** Just before the chat's tab was opened. */
  askedAt: number;
}

/** What the service worker tells the overlay's content script. */
export type TabMessage =
  | { type: "ownsOverlay"; secret: string }
  | { type: "overlayKeyChanged"; key: Shortcut | null }
  | { type: "landOnTurn"; landing: Landing };
