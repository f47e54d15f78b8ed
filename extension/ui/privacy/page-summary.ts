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

const SHORTFALLS: Notice[] = ["layoutNotRecognised", "unreadablePdf", "partial", "cut"];

export function hasText(item: Item | null | undefined): item is Item {
  return item != null && item.kind !== "visit";
}

function reasonFor(skip: Skip): string {
  return t(`privacySkip_${skip.reason}`, skip.reason === "rule" ? skip.rule.pattern : "");
}

export function summarise({ item, skipped }: PageState, pauseEnd: string | undefined): Summary {
  const shortfall = SHORTFALLS.find((notice) => item?.notices.includes(notice));
  if (pauseEnd) {
    const heading = t(hasText(item) ? "privacyPausedSaved" : "privacyPaused");
    return { icon: "pause", tone: "warning", heading, detail: pauseEnd };
  }
  // A pause that has just ended changes nothing in the archive, so the state may still name it.
  const detail = skipped && skipped.reason !== "paused" ? reasonFor(skipped) : undefined;
  if (shortfall) {
    const [heading, why] = [t(`privacyState_${shortfall}`), t(`privacyDetail_${shortfall}`)];
    return { icon: "alert", tone: "warning", heading, detail: why };
  }
  if (hasText(item)) {
    const heading = t(item.kind === "conversation" ? "privacyChatSaved" : "privacyPageSaved");
    return { icon: "check", tone: "success", heading, detail };
  }
  const heading = item ? "privacyTitleOnly" : detail ? "privacySkipped" : "privacyNotSaved";
  return { icon: detail ? "shield" : "page", heading: t(heading), detail };
}
