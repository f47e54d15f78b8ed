// Draws a stretch of the timeline's slots: headings, entries and folds.

import type { VNode } from "preact";
import type { Fold, Sitting, TimelineEntry } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { formatDateTime, formatDay, formatTime, formatTimes, Icon, plural } from "../kit/index.ts";
import { pathOf, Row, type RowTools, rowId, siteOf, titleOf } from "../search/index.ts";
import { type Day, dayAt, type Outline, rowNear, slotOfRow } from "./geometry.ts";
import { SittingHeading, sittingName } from "./sitting.tsx";
import type { Timeline } from "./use-timeline.ts";

interface SlotsProps {
  timeline: Timeline;
  outline: Outline;
  tools: RowTools;
  first: number;
  last: number;
}

export function Slots({ timeline, outline, tools, first, last }: SlotsProps): VNode {
  function draw(slot: number): [VNode, Sitting?] {
    const day = dayAt(outline, slot);
    if (day?.slot === slot) return [<DayHeading key={`day ${day.time}`} day={day} />];
    const index = rowNear(outline, slot);
    const entry = timeline.entryAt(index);
    const sitting = entry?.sitting ?? undefined;
    if (slotOfRow(outline, index) !== slot) {
      if (!sitting) return [<div key={`heading ${index}`} class="sitting-heading" />];
      return [<SittingHeading key="heading" sitting={sitting} view={timeline.view} />, sitting];
    }
    if (!entry) return [<div key={index} id={rowId(index)} class="row-pending" />];
    const { item, fold } = entry;
    const onOpen = (inReader: boolean): void => timeline.openItem(index, inReader);
    const row = fold ? (
      <FoldRow key={index} {...{ entry, fold, index, timeline }} />
    ) : (
      <Row key={index} cursor={timeline} {...{ item, index, tools, onOpen }}>
        <EntrySummary entry={entry} tools={tools} />
      </Row>
    );
    return [row, sitting];
  }

  const drawn = Array.from({ length: last - first + 1 }, (_, step) => draw(first + step));
  const groups = Map.groupBy(drawn, ([node, sitting]) => sitting?.start ?? node);
  return (
    <>
      {[...groups.values()].map((group) => {
        const [[node, sitting] = []] = group;
        if (!sitting) return node;
        const label = `${sittingName(sitting)}, ${formatTimes(sitting.start, sitting.end)}`;
        return (
          // biome-ignore lint/a11y/useSemanticElements: a list box may hold only options and groups
          <div key={`sitting ${sitting.start}`} class="sitting" role="group" aria-label={label}>
            {group.map(([member]) => member)}
          </div>
        );
      })}
    </>
  );
}

export function DayHeading({ day }: { day: Day }): VNode {
  return (
    <div class="day-heading" aria-hidden="true">
      {formatDay(day.time)}
      <span>{plural("libraryItems", day.entries)}</span>
    </div>
  );
}

interface FoldRowProps {
  entry: TimelineEntry;
  fold: Fold;
  index: number;
  timeline: Timeline;
}

function FoldRow({ entry, fold, index, timeline }: FoldRowProps): VNode {
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the list box takes the keys
    <div
      id={rowId(index)}
      class="fold"
      role="option"
      tabIndex={-1}
      aria-selected={index === timeline.index}
      aria-posinset={index + 1}
      aria-setsize={timeline.count}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => timeline.openItem(index, false)}
      onMouseMove={(event) => {
        if ((event.movementX || event.movementY) && index !== timeline.index)
          timeline.select(index);
      }}
    >
      <Icon name={fold.open ? "chevronDown" : "chevronRight"} size={18} />
      <span>
        <span class="visually-hidden">{t(fold.open ? "timelineHide" : "timelineShow")} </span>
        {t("timelineFolded", fold.visits.toLocaleString())}
      </span>
      <span class="grow truncate">{fold.sites.join(", ")}</span>
      {entry.sitting?.items === fold.visits && (
        <span class="row-date">{formatTime(entry.time)}</span>
      )}
    </div>
  );
}

function EntrySummary({ entry, tools }: { entry: TimelineEntry; tools: RowTools }): VNode {
  const { item, time } = entry;
  const undated = item.notices.includes("undated") && time === item.firstSeen;
  return (
    <span class="entry">
      <bdi class="row-title truncate">{titleOf(item)}</bdi>
      <span class="entry-address truncate">
        <span class="row-site">{siteOf(item)}</span>
        {pathOf(item)}
      </span>
      <span class="entry-labels">{tools.labels(item)}</span>
      <span class="row-date" title={formatDateTime(time)}>
        <span class="visually-hidden">{formatDay(time)} </span>
        {undated ? t("searchFirstSeen", formatTime(time)) : formatTime(time)}
      </span>
    </span>
  );
}
