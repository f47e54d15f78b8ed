// The full tab's list of places to go.

import type { VNode } from "preact";
import type { Kind } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { type Status, UNFILTERED, type View, viewRoute, WorkProgress } from "../browse/index.ts";
import { Icon, type IconName } from "../kit/index.ts";
import { ProjectMenu } from "../library/project-menu.tsx";
import { RoomList, TagList } from "../library/shelf-lists.tsx";
import type { Shelves } from "../library/use-library.ts";
import { KIND_ICONS } from "../search/index.ts";
import { StartLink } from "../start/start-screen.tsx";

const LISTED_KINDS: Kind[] = ["page", "conversation", "locus"];

interface SidebarProps {
  screen: string;
  view: View;
  shelves: Shelves;
  status: Status;
  onChange: (changes: Partial<View>) => void;
}

interface LinkProps {
  href: string;
  icon: IconName;
  label: string;
  current: boolean;
  count?: number;
}

function Link({ href, icon, label, current, count }: LinkProps): VNode {
  return (
    <a class="nav-item" href={href} aria-current={current}>
      <Icon name={icon} />
      {label}
      {count ? <span class="grow shelf-count">{count.toLocaleString()}</span> : null}
    </a>
  );
}

export function Sidebar({ screen, view, shelves, status, onChange }: SidebarProps): VNode {
  const shelved = view.room !== undefined || view.tag !== undefined;
  const showing = (kind?: Kind): boolean => screen === "search" && view.kind === kind && !shelved;
  // Each entry here is a place to go, so it replaces the filters rather than adding to them.
  const goTo = (changes: Partial<View>): void => onChange({ q: "", ...UNFILTERED, ...changes });
  const link = (name: string, icon: IconName, label: string, count?: number): VNode => (
    <Link href={`#${name}`} icon={icon} label={label} current={screen === name} count={count} />
  );
  const trashed = status.now?.trashed ?? 0;
  return (
    <nav class="sidebar" aria-label={t("browseLibrary")}>
      <div class="sidebar-top">
        <img src="icons/48.png" alt={t("appName")} width={22} height={22} />
        <ProjectMenu shelves={shelves} />
      </div>
      <div class="sidebar-places">
        <div>
          <Link href="#search" icon="clock" label={t("timelineLabel")} current={showing()} />
          {LISTED_KINDS.map((kind) => (
            <Link
              key={kind}
              href={viewRoute({ q: "", kind })}
              icon={KIND_ICONS[kind]}
              label={t(`browseKind_${kind}`)}
              current={showing(kind)}
            />
          ))}
          {link("ask", "sparkle", t("browseAsk"))}
        </div>
        <RoomList shelves={shelves} view={view} onChange={goTo} />
        <TagList shelves={shelves} view={view} onChange={goTo} />
      </div>
      <div class="sidebar-end">
        <WorkProgress status={status} />
        <StartLink current={screen === "welcome"} />
        {(trashed > 0 || screen === "trash") && link("trash", "trash", t("trashTitle"), trashed)}
        {link("import", "download", t("appImport"))}
        {link("settings", "settings", t("settingsTitle"))}
      </div>
    </nav>
  );
}
