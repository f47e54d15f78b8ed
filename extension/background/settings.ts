// Keeps the settings that the engine has checked, and makes the browser follow them.

import { DEVICE_ONLY_SETTINGS, type Settings } from "../generated/protocol.ts";
import { RequestError } from "../shared/messages.ts";
import { ALL_SITES, ONCE_SYNCED, readSettings } from "../shared/settings.ts";
import { SEARCH_ENGINES } from "../shared/web-search.ts";
import { isPaused, showBadge } from "./badge.ts";
import { applySources } from "./capture/scripts.ts";
import { adoptStored, engine } from "./engine.ts";
import { copyHistory } from "./history/copy.ts";
import { TaskQueue } from "./task-queue.ts";
import { applyWebSearch } from "./web-search.ts";

const RESUME_ALARM = "resume";
const LONGEST_TIMED_PAUSE_MS = 365 * 86_400_000;

/** So that the engine and `chrome.storage` never see two changes in different orders. */
const queue = new TaskQueue();

/** The same for equal values, whatever order their fields are in. */
function spelt(value: unknown): string {
  const inOrder = (_: string, part: unknown): unknown =>
    part?.constructor === Object ? Object.entries(part).sort() : part;
  return JSON.stringify(value, inOrder);
}

async function save(settings: Settings, before: Settings): Promise<void> {
  const changed = (Object.keys(settings) as (keyof Settings)[]).filter(
    (name) =>
      spelt(settings[name]) !== spelt(before[name]) ||
      (settings.onboarded && ONCE_SYNCED.includes(name)),
  );
  for (const area of ["local", "sync"] as const) {
    const names = changed.filter(
      (name) => DEVICE_ONLY_SETTINGS.includes(name) === (area === "local"),
    );
    if (names.length === 0) continue;
    await chrome.storage[area].set(Object.fromEntries(names.map((name) => [name, settings[name]])));
  }
}

export async function applySettings(settings: Settings): Promise<void> {
  const when = settings.pausedUntil ?? 0;
  if (isPaused(settings) && when < Date.now() + LONGEST_TIMED_PAUSE_MS) {
    await chrome.alarms.create(RESUME_ALARM, { when });
  }
  const scripts = [applySources, applyWebSearch].map((apply) => apply(settings));
  await Promise.all([showBadge(), ...scripts]);
  if (settings.history) void copyHistory();
}

export function configure(changes: Partial<Settings>): Promise<Settings> {
  return queue.run(async () => {
    if (changes?.pages === true && !(await chrome.permissions.contains(ALL_SITES))) {
      throw new RequestError("forbidden", "settings.pages: needs permission to read all sites");
    }
    if (changes?.besideWebSearch === true && !(await chrome.permissions.contains(SEARCH_ENGINES))) {
      const problem = "needs permission for the search engines' sites";
      throw new RequestError("forbidden", `settings.besideWebSearch: ${problem}`);
    }
    const before = await readSettings();
    const settings = await engine("configure", { settings: changes });
    try {
      await save(settings, before);
      await chrome.storage.session.remove("pausedUntil");
    } catch (error) {
      if (Object.keys(changes).join() !== "pausedUntil") {
        await adoptStored();
        throw error;
      }
      // A full disk must not keep the person from pausing.
      await chrome.storage.session.set({ pausedUntil: settings.pausedUntil });
    }
    await applySettings(settings);
    return settings;
  });
}

// From now on no other device can change what this one saves or deletes.
void queue.run(async () => {
  const settings = await readSettings();
  await save(settings, settings);
});

// Preferences can arrive from another device.
chrome.storage.sync.onChanged.addListener(() => void queue.run(adoptStored));

chrome.alarms.onAlarm.addListener(async ({ name }) => {
  if (name === RESUME_ALARM && !isPaused(await readSettings()))
    await configure({ pausedUntil: null });
});

// The optional chat sites are followed wherever the browser allows it.
for (const change of [chrome.permissions.onAdded, chrome.permissions.onRemoved]) {
  change.addListener(() => void queue.run(async () => applySources(await readSettings())));
}

chrome.permissions.onRemoved.addListener(async () => {
  const { pages, besideWebSearch } = await readSettings();
  if (pages && !(await chrome.permissions.contains(ALL_SITES))) await configure({ pages: false });
  if (besideWebSearch && !(await chrome.permissions.contains(SEARCH_ENGINES))) {
    await configure({ besideWebSearch: false });
  }
});
