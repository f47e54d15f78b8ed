// The timeline's scrolling list of days and entries.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TimelineEntry } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { formatDateTime, formatDay, formatTime, plural } from "../kit/index.ts";
import {
  isWebUrl,
  LIST_ID,
  openHit,
  Row,
  type RowTools,
  rowId,
  siteOf,
  steer,
  titleOf,
} from "../search/index.ts";
import { ActivityChart } from "./activity-chart.tsx";
import { type Day, dayIndex, entryNear, scrollRange, slotOfEntry } from "./geometry.ts";
import type { Timeline } from "./use-timeline.ts";
import "./timeline.css";

/** Below this width an entry takes two lines. */
const NARROW = 560;
/** Slots drawn beyond each edge, because the browser scrolls ahead of the script. */
const OVERSCAN = 12;

interface TimelineListProps {
  timeline: Timeline;
  days: Day[];
  tools: RowTools;
}

/** Draws only the slots in view, however long the timeline is. */
export function TimelineList({ timeline, days, tools }: TimelineListProps): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [{ scrollTop, width, height }, setFrame] = useState({ scrollTop: 0, width: 0, height: 0 });
  const slotHeight = width < NARROW ? 48 : 36;
  const slots = timeline.count + days.length;
  const [scrollHeight, scale] = scrollRange(slots * slotHeight, height);
  const top = scrollTop * scale;
  const topSlot = Math.min(Math.round(top / slotHeight), slots - 1);
  const first = Math.max(0, topSlot - OVERSCAN);
  const last = Math.min(slots - 1, topSlot + Math.ceil(height / slotHeight) + OVERSCAN);

  function measure(): void {
    if (!scroller.current) return;
    const { scrollTop, clientWidth: width, clientHeight: height } = scroller.current;
    setFrame({ scrollTop, width, height });
  }

  function scrollListTo(position: number): void {
    scroller.current?.scrollTo({ top: position / scale });
    measure();
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    measure();
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => timeline.show(entryNear(days, first), entryNear(days, last)));

  // Entries that arrive above must not move what is being read.
  const anchor = useRef<{ days: Day[]; entry?: TimelineEntry; offset: number }>(null);
  const revealed = useRef(0);
  useLayoutEffect(() => {
    const before = anchor.current;
    const index = entryNear(days, topSlot);
    const offset = top - slotOfEntry(days, index) * slotHeight;
    anchor.current = { days, entry: timeline.entryAt(index), offset };
    const selectionMoved = revealed.current !== timeline.index;
    revealed.current = timeline.index;
    if (before && before.days !== days) {
      const moved = top > 0 ? timeline.indexOf(before.entry) : undefined;
      if (moved !== undefined) scrollListTo(slotOfEntry(days, moved) * slotHeight + before.offset);
    } else if (selectionMoved) {
      const at = slotOfEntry(days, timeline.index) * slotHeight;
      // The pinned heading covers one slot.
      if (at - slotHeight < top) scrollListTo(at - slotHeight);
      else if (at + slotHeight > top + height) scrollListTo(at + slotHeight - height);
    }
  });

  function jumpTo(day: Day): void {
    revealed.current = day.firstEntry;
    timeline.select(day.firstEntry);
    scrollListTo(day.slot * slotHeight);
  }

  function drawSlot(slot: number): VNode {
    const day = days[dayIndex(days, "slot", slot)];
    if (day?.slot === slot) return <DayHeading key={`day ${day.time}`} day={day} />;
    const index = entryNear(days, slot);
    const entry = timeline.entryAt(index);
    if (!entry) return <div key={index} id={rowId(index)} class="row-pending" />;
    const { item } = entry;
    const onOpen = (inReader: boolean): unknown => openHit(item, "", inReader);
    return (
      <Row key={index} cursor={timeline} {...{ item, index, tools, onOpen }}>
        <EntrySummary entry={entry} tools={tools} />
      </Row>
    );
  }

  const selectedSlot = slotOfEntry(days, timeline.index);
  const selectedDrawn = selectedSlot >= first && selectedSlot <= last;
  const topDay = days[dayIndex(days, "slot", topSlot)];
  return (
    <div
      class="timeline"
      data-narrow={width < NARROW || undefined}
      style={{ "--slot": `${slotHeight}px` }}
    >
      <ActivityChart days={days} current={topDay} width={width} onJump={jumpTo} />
      <div
        ref={scroller}
        id={LIST_ID}
        class="timeline-scroller"
        role="listbox"
        tabIndex={0}
        aria-label={t("timelineLabel")}
        aria-activedescendant={selectedDrawn ? rowId(timeline.index) : undefined}
        onScroll={measure}
        onKeyDown={(event) => steer(timeline, event)}
      >
        <div class="timeline-extent" style={{ height: `${scrollHeight}px` }}>
          <div class="pinned-day">{topDay && <DayHeading day={topDay} />}</div>
          <div class="timeline-slots" style={{ top: `${first * slotHeight - top + scrollTop}px` }}>
            {Array.from({ length: last - first + 1 }, (_, step) => drawSlot(first + step))}
          </div>
        </div>
      </div>
    </div>
  );
}

function DayHeading({ day }: { day: Day }): VNode {
  return (
    <div class="day-heading" aria-hidden="true">
      {formatDay(day.time)}
      <span>{plural("libraryItems", day.entries)}</span>
    </div>
  );
}

function EntrySummary({ entry, tools }: { entry: TimelineEntry; tools: RowTools }): VNode {
  const { item, time } = entry;
  const address = isWebUrl(item.url) ? item.url.replace(/^https?:\/\/(www\.)?|\/$/g, "") : "";
  const path = address.startsWith(item.site) ? address.slice(item.site.length) : "";
  const undated = item.notices.includes("undated") && time === item.firstSeen;
  return (
    <span class="entry">
      <bdi class="row-title truncate">{titleOf(item)}</bdi>
      <span class="entry-address truncate">
        <span class="row-site">{siteOf(item)}</span>
        {path}
      </span>
      <span class="entry-labels">{tools.labels(item)}</span>
      <span class="row-date" title={formatDateTime(time)}>
        <span class="visually-hidden">{formatDay(time)} </span>
        {undated ? t("searchFirstSeen", formatTime(time)) : formatTime(time)}
      </span>
    </span>
  );
}
