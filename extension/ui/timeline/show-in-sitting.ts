// Leads from an item, wherever it is listed, to its row among what was seen with it.

import type { Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { type MenuEntry, Observable } from "../kit/index.ts";
import { openApp, route } from "../search/index.ts";

export interface Sought {
  id: number;
  /** Picks one of the sittings that it is in. The latest, if left out. */
  time?: number;
}

/** An item as a list has it. */
export interface Listed extends Item {
  seenAt?: number;
  /** Set where it is on show in its sitting already. */
  sittingEntry?: MenuEntry;
}

/** What this page's timeline is to show next. The timeline clears it. */
export const sought = new Observable<Sought | undefined>(undefined);

/** The panel has a timeline of its own. The other pages lead to the full tab's. */
export async function showInSitting({ id, time }: Sought): Promise<void> {
  if (location.pathname === "/panel.html") sought.set({ id, time });
  else await openApp(route("search", { show: id, time }));
}

export function sittingEntryFor({ id, seenAt: time, sittingEntry }: Listed): MenuEntry {
  const run = (): Promise<void> => showInSitting({ id, time });
  return sittingEntry ?? { label: t("timelineShowInSitting"), icon: "clock", run };
}
