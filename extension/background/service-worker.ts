// Every listener is added while this module loads: one added later misses the event that woke it.

import { onEngineEvent } from "../shared/events.ts";
import { readSettings } from "../shared/settings.ts";
import "./drafts.ts";
import { engine } from "./engine.ts";
import { copyHistory } from "./history/copy.ts";
import { resumeFollowing } from "./history/deletions.ts";
import { noteOpenTabs } from "./history/navigations.ts";
import "./history/visits.ts";
import "./opening/omnibox.ts";
import "./opening/selection-menu.ts";
import "./overlay/index.ts";
import { listen } from "./router.ts";
import { applySettings } from "./settings.ts";
import { onStart } from "./start.ts";
import { wakeSync } from "./sync.ts";

const UPKEEP_ALARM = "upkeep";

listen();

async function setUp(): Promise<void> {
  for (const area of [chrome.storage.local, chrome.storage.sync]) {
    // Firefox has no access levels.
    await area.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" });
  }
  await chrome.alarms.create(UPKEEP_ALARM, { periodInMinutes: 6 * 60 });
  const settings = await readSettings();
  await applySettings(settings);
  if (settings.onboarded) await Promise.all([upkeep(), wakeSync()]);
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
void onStart(() => Promise.all([noteOpenTabs(), resumeFollowing()]));
const isSetUp = onStart(setUp);
chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await isSetUp;
  if (reason === "install" && !(await readSettings()).onboarded) {
    await chrome.tabs.create({ url: "app.html#welcome" });
  }
});
