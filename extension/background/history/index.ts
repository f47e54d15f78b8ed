// Follows the browser's history, and lends it to searches until the copy is done.

import { RequestError } from "../../shared/messages.ts";
import { engine } from "../engine.ts";
import { route } from "../router.ts";
import { borrowMatches, copyHistory } from "./copy.ts";
import { resumeFollowing } from "./deletions.ts";
import { noteOpenTabs } from "./navigations.ts";
import "./visits.ts";

/** By search box, while one is on its way to the engine. */
const newestSearches = new Map<string, object>();

route("search", {
  from: ["page", "overlay"],
  async handle(fields) {
    const { searchBox, mode, query } = fields;
    if (searchBox) newestSearches.set(searchBox, fields);
    // One such lookup can take most of a second, which a keystroke's word hits must not wait for.
    if (mode !== "words") await borrowMatches(query);
    if (searchBox) {
      // Arriving late, it would cancel the newer search instead of being cancelled by it.
      if (newestSearches.get(searchBox) !== fields) {
        throw new RequestError("cancelled", "A newer search took its place");
      }
      newestSearches.delete(searchBox);
    }
    return engine("search", fields);
  },
});

route("status", {
  from: ["page"],
  async handle() {
    const status = await engine("status", {});
    if (status.historyCopy !== null) void copyHistory();
    return status;
  },
});

for (const type of ["recordVisits", "visitsToCheck", "confirmVisits", "historyRemoved"] as const) {
  route(type, { from: [] });
}

for (const start of [chrome.runtime.onStartup, chrome.runtime.onInstalled]) {
  start.addListener(() => void Promise.all([noteOpenTabs(), resumeFollowing()]));
}
