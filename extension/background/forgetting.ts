// The parts of deleting that only the browser can do.

import { DEFAULT_SETTINGS } from "../generated/protocol.ts";
import { t } from "../shared/i18n.ts";
import { RequestError } from "../shared/messages.ts";
import { readSettings } from "../shared/settings.ts";
import { engine } from "./engine.ts";
import { route } from "./router.ts";
import { configure } from "./settings.ts";

const { activeProject: defaultProject } = DEFAULT_SETTINGS;

/** What was asked for has happened by now, so this must not fail the request. */
async function leaveFor(activeProject: number): Promise<void> {
  // The engine falls back to the default project by itself.
  await configure({ activeProject }).catch(() => {});
}

route("forgetItems", {
  from: ["page"],
  async handle(fields) {
    const forgotten = await engine("forgetItems", fields);
    const urls = fields.browserHistory ? forgotten.urls : [];
    await Promise.all(urls.map((url) => chrome.history.deleteUrl({ url }))).catch(() => {
      throw new RequestError("internal", t("forgottenButNotInHistory"));
    });
    return forgotten;
  },
});

route("deleteProject", {
  from: ["page"],
  async handle(fields) {
    const done = await engine("deleteProject", fields);
    if ((await readSettings()).activeProject === fields.id) {
      await leaveFor(fields.moveTo ?? defaultProject);
    }
    return done;
  },
});

route("eraseEverything", {
  from: ["page"],
  async handle() {
    await engine("eraseEverything", {});
    await leaveFor(defaultProject);
    return null;
  },
});
