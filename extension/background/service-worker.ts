// Every listener is added while this module loads: one added later misses the event that woke it.

import { onEngineEvent } from "../shared/events.ts";
import { readSettings } from "../shared/settings.ts";
import "./assist/index.ts";
import "./capture/index.ts";
import "./drafts.ts";
import { engine } from "./engine.ts";
import "./forgetting.ts";
import { copyHistory } from "./history/copy.ts";
import "./history/index.ts";
import "./overlay/index.ts";
import { listen, route } from "./router.ts";
import { applySettings } from "./settings.ts";
import "./transfer/index.ts";

declare module "../shared/messages.ts" {
  interface BrowserApi {
    /** When this life of the service worker began. */
    startedAt: { fields: object; reply: number };
  }
}

const UPKEEP_ALARM = "upkeep";

route("startedAt", { from: ["page"], handle: () => performance.timeOrigin });
listen();

async function setUp(): Promise<void> {
  for (const area of [chrome.storage.local, chrome.storage.sync]) {
    // Firefox has no access levels.
    await area.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" });
  }
  await chrome.alarms.create(UPKEEP_ALARM, { periodInMinutes: 6 * 60 });
  const settings = await readSettings();
  await applySettings(settings);
  if (settings.onboarded) await upkeep();
}

/** A running engine finishes its queue and erases what has expired. */
function upkeep(): Promise<unknown> {
  return engine("status", {});
}

// A restore starts the copy over when its rules let in more of the history.
onEngineEvent((event) => {
  if (event.type === "progress" && event.status.historyCopy === 0) void copyHistory();
});

chrome.alarms.onAlarm.addListener(({ name }) => name === UPKEEP_ALARM && void upkeep());
chrome.runtime.onStartup.addListener(setUp);
chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await setUp();
  if (reason === "install" && !(await readSettings()).onboarded) {
    await chrome.tabs.create({ url: "app.html#welcome" });
  }
});
