// Puts a page's state into a heading and a line of detail.

import type { Item, Notice, PageState, Skip } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import type { IconName, Tone } from "../kit/index.ts";

export interface Summary {
  icon: IconName;
  tone?: Tone;
  heading: string;
  detail?: string;
}

const SHORTFALLS: Notice[] = ["withheld", "layoutNotRecognised", "unreadablePdf", "partial", "cut"];

export function hasText(item: Item | null | undefined): item is Item {
  return item != null && item.kind !== "visit";
}

/** Something in the tab was left out for when it happened, and Save now would keep it. */
export function isWithheld({ item, skipped }: PageState): boolean {
  return skipped?.reason === "openedWhileOff" || (item?.notices.includes("withheld") ?? false);
}

function reasonFor(skip: Skip): string {
  if (skip.reason === "private") return t(`privacyPlace_${skip.place}`);
  return t(`privacySkip_${skip.reason}`, skip.reason === "rule" ? skip.rule.pattern : "");
}

function headingFor(item: Item | null, { reason }: Skip): string {
  if (reason === "openedWhileOff" && !hasText(item)) return "privacyReloadToSave";
  if (!hasText(item)) return item ? "privacyTitleOnly" : "privacySkipped";
  return item.kind === "conversation" ? "privacyChatNotUpdated" : "privacyPageNotUpdated";
}

export function summarise({ item, skipped }: PageState, pauseEnd: string | undefined): Summary {
  if (pauseEnd) {
    const heading = t(hasText(item) ? "privacyPausedSaved" : "privacyPaused");
    return { icon: "pause", tone: "warning", heading, detail: pauseEnd };
  }
  // Until it is asked for again, the state still names a pause that has just ended.
  if (skipped && skipped.reason !== "paused") {
    return { icon: "shield", heading: t(headingFor(item, skipped)), detail: reasonFor(skipped) };
  }
  const shortfall = SHORTFALLS.find((notice) => item?.notices.includes(notice));
  if (shortfall) {
    const [heading, detail] = [t(`privacyState_${shortfall}`), t(`privacyDetail_${shortfall}`)];
    return { icon: "alert", tone: "warning", heading, detail };
  }
  if (!hasText(item))
    return { icon: "page", heading: t(item ? "privacyTitleOnly" : "privacyNotSaved") };
  const heading = t(item.kind === "conversation" ? "privacyChatSaved" : "privacyPageSaved");
  return { icon: "check", tone: "success", heading };
}
