// The parts of deleting that only the browser can do.

import { DEFAULT_SETTINGS } from "../generated/protocol.ts";
import { readSettings } from "../shared/settings.ts";
import { engine } from "./engine.ts";
import { route } from "./router.ts";
import { configure } from "./settings.ts";

const { activeProject: defaultProject } = DEFAULT_SETTINGS;
/** The browser reports one deletion as several events, such as one for each day that it covers. */
const BURST_MS = 600;

const removed = new Set<string>();
let burstEnd: ReturnType<typeof setTimeout> | undefined;

function followRemoval(allHistory: boolean): void {
  const urls = [...removed];
  removed.clear();
  // The engine shows a failure.
  if (allHistory || urls.length > 0) engine("historyRemoved", { allHistory, urls }).catch(() => {});
}

chrome.history.onVisitRemoved.addListener(async ({ allHistory, urls = [] }) => {
  if (!(await readSettings()).followDeletions) return;
  for (const url of urls) removed.add(url);
  clearTimeout(burstEnd);
  if (allHistory) followRemoval(true);
  else burstEnd = setTimeout(followRemoval, BURST_MS, false);
});

// A fresh visit brings a page back, and must not be mistaken for one made before its deletion.
chrome.history.onVisited.addListener(({ url = "" }) => removed.delete(url));

route("forgetItems", {
  from: ["page"],
  async handle(fields) {
    const forgotten = await engine("forgetItems", fields);
    if (fields.browserHistory) {
      await Promise.all(forgotten.urls.map((url) => chrome.history.deleteUrl({ url })));
    }
    return forgotten;
  },
});

route("deleteProject", {
  from: ["page"],
  async handle(fields) {
    await engine("deleteProject", fields);
    if ((await readSettings()).activeProject === fields.id) {
      await configure({ activeProject: fields.moveTo ?? defaultProject });
    }
    return null;
  },
});

route("eraseEverything", {
  from: ["page"],
  async handle() {
    await engine("eraseEverything", {});
    await configure({ activeProject: defaultProject });
    return null;
  },
});
