// The parts of deleting that only the browser can do.

import { DEFAULT_SETTINGS } from "../generated/protocol.ts";
import { readSettings } from "../shared/settings.ts";
import { engine } from "./engine.ts";
import { route } from "./router.ts";
import { configure } from "./settings.ts";

const { activeProject: defaultProject } = DEFAULT_SETTINGS;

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
