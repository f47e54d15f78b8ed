// The toolbar icon's badge: pause for all tabs, and trouble for one.

import type { PageState, Settings } from "../generated/protocol.ts";
import { t } from "../shared/i18n.ts";
import { readSettings } from "../shared/settings.ts";

const PAUSED_COLOUR = "#5f6368";
const WARNING_COLOUR = "#b45309";

async function show(text: string, title: string, color: string, tabId?: number): Promise<void> {
  await Promise.all([
    chrome.action.setBadgeText({ tabId, text }),
    chrome.action.setTitle({ tabId, title }),
    chrome.action.setBadgeBackgroundColor({ tabId, color }),
  ]);
}

export function isPaused({ pausedUntil }: Settings): boolean {
  return pausedUntil !== null && Date.now() < pausedUntil;
}

export function showPause(settings: Settings): Promise<void> {
  return isPaused(settings)
    ? show("II", t("badgePaused"), PAUSED_COLOUR)
    : show("", t("appName"), PAUSED_COLOUR);
}

/** Warns on one tab, or with `null` lets it show the common badge again. */
export async function showWarning(tabId: number, warning: string | null): Promise<void> {
  // `null` clears a tab's own value, though the typings do not say so.
  const unset = null as unknown as string;
  const shown = warning
    ? show("!", warning, WARNING_COLOUR, tabId)
    : Promise.all([
        chrome.action.setBadgeText({ tabId, text: unset }),
        chrome.action.setTitle({ tabId, title: "" }),
      ]);
  // The tab may have closed since its capture.
  await shown.catch(() => {});
}

export function showPageState(tabId: number, { item }: PageState): Promise<void> {
  const unrecognised = item?.notices.includes("layoutNotRecognised");
  return showWarning(tabId, unrecognised ? t("badgeLayoutNotRecognised") : null);
}

// Enabling the extension again clears the badge, and fires no event.
void readSettings().then(showPause);
