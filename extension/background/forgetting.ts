// The parts of deleting that only the browser can do.

import {
  DEFAULT_SETTINGS,
  type DeleteProject,
  type Done,
  type EraseEverything,
  type ForgetItems,
  type ForgottenItems,
} from "../generated/protocol.ts";
import { t } from "../shared/i18n.ts";
import { RequestError } from "../shared/messages.ts";
import { readSettings } from "../shared/settings.ts";
import { dropAllDrafts } from "./drafts.ts";
import { engine } from "./engine.ts";
import { list } from "./history/entries.ts";
import { configure } from "./settings.ts";

const { activeProject: defaultProject } = DEFAULT_SETTINGS;

/** What was asked for has happened by now, so this must not fail the request. */
async function leaveFor(activeProject: number): Promise<void> {
  // The engine falls back to the default project by itself.
  await configure({ activeProject }).catch(() => {});
}

async function deleteFromHistory({ urls, disguised }: ForgottenItems): Promise<void> {
  const spellings = [...urls];
  for (const url of disguised) {
    const entries = await list({ text: new URL(url).hostname });
    const candidates = entries.flatMap((entry) => entry.url ?? []);
    spellings.push(...(await engine("spellingsOf", { url, candidates })));
  }
  await Promise.all(spellings.map((url) => chrome.history.deleteUrl({ url })));
}

export async function forgetItems(fields: ForgetItems): Promise<ForgottenItems> {
  const forgotten = await engine("forgetItems", fields);
  if (!fields.browserHistory) return forgotten;
  await deleteFromHistory(forgotten).catch(() => {
    throw new RequestError("internal", t("forgottenButNotInHistory"));
  });
  return forgotten;
}

export async function deleteProject(fields: DeleteProject): Promise<Done> {
  const done = await engine("deleteProject", fields);
  if ((await readSettings()).activeProject === fields.id) {
    await leaveFor(fields.moveTo ?? defaultProject);
  }
  return done;
}

export async function eraseEverything(fields: EraseEverything): Promise<void> {
  await engine("eraseEverything", fields);
  await dropAllDrafts();
  await leaveFor(defaultProject);
}
