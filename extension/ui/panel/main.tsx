// The entry of `panel.html`, the side panel.

import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import {
  ActionBar,
  AfterFirstRun,
  Banners,
  BrowserBox,
  CompactFrame,
  FilterBar,
  Listing,
  UNFILTERED,
  useBrowser,
  useStatus,
  useView,
  viewRoute,
  WorkProgress,
} from "../browse/index.ts";
import { IconButton, mount } from "../kit/index.ts";
import { RoomList } from "../library/shelf-lists.tsx";
import { useLibrary } from "../library/use-library.ts";
import { openApp } from "../search/index.ts";
import { SeenBefore } from "../seen-before/seen-before.tsx";
import { sought } from "../timeline/show-in-sitting.ts";
import "./panel.css";

function Panel(): VNode {
  const [view, onChange] = useView();
  const shelves = useLibrary();
  const status = useStatus();
  const browser = useBrowser({ view, onChange, shelves, enabled: true });
  useLayoutEffect(() => sought.subscribe((item) => item && onChange({ q: "", ...UNFILTERED })), []);
  const inTab = viewRoute(view, shelves.project === undefined ? "all" : undefined);
  return (
    <CompactFrame
      shelves={shelves}
      buttons={
        <IconButton icon="expand" label={t("browseOpenTab")} onClick={() => openApp(inTab)} />
      }
    >
      <BrowserBox browser={browser} />
      <Banners status={status} />
      <FilterBar browser={browser} />
      <RoomList shelves={shelves} view={view} onChange={onChange} />
      <Listing browser={browser} />
      <SeenBefore startsOpen hidden={browser.searching} />
      <ActionBar browser={browser} idle={<WorkProgress status={status} />} />
    </CompactFrame>
  );
}

mount(
  <AfterFirstRun>
    <Panel />
  </AfterFirstRun>,
);
