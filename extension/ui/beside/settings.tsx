// The switch for hits beside a web search.

import type { VNode } from "preact";
import type { Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { RequestError } from "../../shared/messages.ts";
import { SEARCH_ENGINES } from "../../shared/web-search.ts";
import { configure } from "../hooks/index.ts";
import { SettingsSection, Toggle } from "../kit/index.ts";

async function turn(on: boolean): Promise<void> {
  if (on && !(await chrome.permissions.request(SEARCH_ENGINES))) {
    throw new RequestError("forbidden", t("besideRefused"));
  }
  await configure({ besideWebSearch: on });
}

export function WebSearchSettings({ settings }: { settings: Settings }): VNode {
  return (
    <SettingsSection title={t("besideSection")}>
      <Toggle
        label={t("besideSetting")}
        hint={t("besideHint")}
        checked={settings.besideWebSearch}
        onChange={turn}
      />
    </SettingsSection>
  );
}
