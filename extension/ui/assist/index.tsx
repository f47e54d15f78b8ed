// Ask, deep search, summaries and their providers.

import { request } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import "../search/index.ts";
import "./assist.css";

export { Ask } from "./ask.tsx";
export { DeepSearch } from "./deep-search.tsx";
export { useProviderOn } from "./hooks.ts";
export { ProviderSettings } from "./provider-settings.tsx";
export { Summaries } from "./summaries.tsx";

// The popup, the panel and the tab all load this, so opening any of them deletes old messages.
void readSettings().then(async ({ assist }) => {
  if (assist.keepLog !== "untilCleared") await request("pruneChatLog", {});
});
