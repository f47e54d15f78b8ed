// The time range, the filters and the menu above a list.

import type { VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { Summaries } from "../assist/index.tsx";
import {
  Button,
  Dialog,
  Icon,
  type IconName,
  MenuButton,
  type MenuEntry,
  present,
} from "../kit/index.ts";
import { roomLabel } from "../library/use-library.ts";
import { ForgetDialog } from "../privacy/index.tsx";
import { KIND_ICONS } from "../search/index.ts";
import { ExportDialog } from "../transfer/index.tsx";
import type { Browser } from "./use-browser.ts";
import { KINDS, RANGES } from "./view.ts";

export function TimeRange({ browser: { view, onChange } }: { browser: Browser }): VNode {
  const name = (days: number | undefined): string => t(`browseRange_${days ?? "any"}`);
  const entries = [undefined, ...RANGES].map((days) => ({
    label: name(days),
    checked: days === view.days,
    run: () => onChange({ days }),
  }));
  return (
    <MenuButton
      small
      class="time-range"
      icon="clock"
      data-set={view.days !== undefined || undefined}
      label={t("browseTimeRange")}
      entries={entries}
    >
      {name(view.days)}
    </MenuButton>
  );
}

interface Facet {
  field: "kind" | "site" | "tag" | "room";
  icon: IconName;
  choices: { value: string | number; label: string; items?: number; icon?: IconName }[];
}

function facetsOf({ shelves }: Browser): Facet[] {
  const named = ({ name, items }: { name: string; items: number }): Facet["choices"][number] => ({
    value: name,
    label: name,
    items,
  });
  const kinds = KINDS.map((kind) => ({
    value: kind,
    label: t(`browseKind_${kind}`),
    icon: KIND_ICONS[kind],
  }));
  const rooms = shelves.rooms.map((room) => ({
    ...named({ ...room, name: roomLabel(room, shelves) }),
    value: room.id,
  }));
  return [
    { field: "kind", icon: "page", choices: kinds },
    { field: "site", icon: "globe", choices: shelves.sites.map(named) },
    { field: "tag", icon: "tag", choices: shelves.tags.map(named) },
    { field: "room", icon: "room", choices: rooms },
  ];
}

/** Exporting and forgetting whatever is listed. */
function listEntries(browser: Browser): MenuEntry[] {
  const { view, filter, searching, selection, search, showMore } = browser;
  const hits = searching ? search.hits : undefined;
  const query = searching && showMore ? view.q : undefined;
  const listed = { filter, hits, query };
  return [
    selection.tickAll !== undefined && {
      label: t("browseSelectAll"),
      icon: "check",
      run: selection.tickAll,
    },
    {
      label: t("browseExportListed"),
      icon: "upload",
      run: () => present((close) => <ExportDialog {...listed} onClose={close} />),
    },
    {
      label: t("browseForgetListed"),
      icon: "trash",
      danger: true,
      run: () => present((close) => <ForgetDialog {...listed} onClose={close} />),
    },
  ];
}

export function FilterBar({ browser }: { browser: Browser }): VNode {
  const { view, onChange, filter } = browser;
  const facets = facetsOf(browser);
  const entries = facets
    .filter(({ choices }) => choices.length > 0)
    .map(({ field, icon, choices }) => ({
      label: t(`browseFacet_${field}`),
      icon,
      entries: choices.map(({ value, label, items, icon }) => ({
        ...{ label, icon, hint: items?.toLocaleString(), checked: view[field] === value },
        run: () => onChange({ [field]: view[field] === value ? undefined : value }),
      })),
    }));

  function summarise(): void {
    present((close) => (
      <Dialog wide title={t("browseSummaries")} onClose={close}>
        <Summaries filter={filter} />
      </Dialog>
    ));
  }

  return (
    <div class="filter-bar">
      <div class="filters">
        <MenuButton small icon="filter" label={t("browseFilter")} entries={entries}>
          {t("browseFilter")}
        </MenuButton>
        <TimeRange browser={browser} />
        {facets.map(({ field, icon, choices }) => {
          if (view[field] === undefined) return null;
          const chosen = choices.find(({ value }) => value === view[field]);
          const label = chosen?.label ?? (field === "room" ? t("browseFacet_room") : view[field]);
          return (
            <Button
              key={field}
              small
              data-set
              variant="ghost"
              icon={chosen?.icon ?? icon}
              aria-label={t("browseRemoveFilter", label)}
              onClick={() => onChange({ [field]: undefined })}
            >
              <bdi class="truncate">{label}</bdi>
              <Icon name="close" size={12} />
            </Button>
          );
        })}
      </div>
      {browser.timeline && browser.timeline.count > 0 && (
        <Button small variant="ghost" icon="sparkle" onClick={summarise}>
          {t("browseSummarise")}
        </Button>
      )}
      <MenuButton small label={t("browseListActions")} entries={listEntries(browser)} />
    </div>
  );
}
