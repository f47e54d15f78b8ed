// Tells the person what an action did, from the engine's reply.

import type { Done } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { offerUndo, toast, withdrawUndo } from "./toasts.tsx";

export interface UndoOptions {
  /** What Undo will not bring back. */
  note?: string;
  /** Puts the view back too. */
  onUndone?: () => unknown;
}

/** `describe` is given the number of items that really changed. */
export function reportDone(
  { items, undo: id }: Done,
  describe: (items: number) => string,
  { note, onUndone }: UndoOptions = {},
): void {
  if (id !== null) {
    offerUndo(describe(items), () => request("undo", { id }).then(onUndone), note);
  } else if (items === 0) {
    toast(t("uiNothingChanged"));
  } else {
    withdrawUndo();
    toast(t("uiTooMuchToUndo", describe(items)));
  }
}
