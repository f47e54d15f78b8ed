// The entry of `popup.html`, the toolbar's popup.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { RecentItems } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { openPanel } from "../../shared/panel.ts";
import { readRecentItems } from "../../shared/recent-items.ts";
import {
  ActionBar,
  AfterFirstRun,
  Banners,
  BrowserBox,
  CompactFrame,
  Listing,
  TimeRange,
  useBrowser,
  useStatus,
  useView,
  viewRoute,
  WorkProgress,
} from "../browse/index.ts";
import { Button, Icon, IconButton, mount } from "../kit/index.ts";
import { useLibrary } from "../library/use-library.ts";
import { PageStatus } from "../privacy/index.tsx";
import { openApp } from "../search/index.ts";
import { SeenBefore } from "../seen-before/seen-before.tsx";
import { useCommands } from "../settings/commands.ts";
import { noteStep } from "../start/steps.ts";
import "./popup.css";

const HITS = 6;

// Started before the first render, and read from storage, so it needs no engine.
const recentRead = readRecentItems();

function Popup(): VNode {
  const [stored, setStored] = useState<RecentItems | null>(null);
  useLayoutEffect(() => void recentRead.then(setStored), []);
  useLayoutEffect(() => void noteStep("popup"), []);
  const [view, onChange] = useView();
  const shelves = useLibrary(stored?.projects);
  const status = useStatus();
  const initial = stored?.project === shelves.project ? stored?.recent.slice(0, HITS) : undefined;
  const brief = { limit: HITS, initial };
  const browser = useBrowser({ view, onChange, shelves, brief, enabled: true });
  const rest = viewRoute(view, shelves.project === undefined ? "all" : undefined);
  return (
    <div class="popup surface">
      <CompactFrame shelves={shelves} buttons={<PanelButton />}>
        <BrowserBox browser={browser}>
          <TimeRange browser={browser} />
        </BrowserBox>
        <Banners status={status} />
        <Listing browser={browser} />
        <SeenBefore hidden={browser.searching} />
        <ActionBar browser={browser} idle={<WorkProgress status={status} />}>
          <Button small variant="ghost" onClick={() => openApp(rest)}>
            {t(browser.searching ? "browseAllResults" : "browseLibrary")}
            <Icon name="expand" size={13} />
          </Button>
        </ActionBar>
        <div class="popup-page">
          <PageStatus />
        </div>
      </CompactFrame>
    </div>
  );
}

function PanelButton(): VNode {
  const key = useCommands()?.panel;
  const label = t("browseOpenPanel");
  // Known ahead of the click, because the panel opens only while the gesture lasts.
  const [windowId, setWindowId] = useState<number>(chrome.windows.WINDOW_ID_CURRENT);
  useLayoutEffect(
    () => void chrome.windows.getCurrent().then(({ id }) => id && setWindowId(id)),
    [],
  );
  return (
    <IconButton
      icon="panel"
      label={label}
      title={key ? `${label} (${key})` : label}
      onClick={() => openPanel(windowId).then(() => close())}
    />
  );
}

mount(
  <AfterFirstRun>
    <Popup />
  </AfterFirstRun>,
);
