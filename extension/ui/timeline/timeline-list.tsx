// The timeline's scrolling list of days, sittings and entries.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TimelineEntry } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { LIST_ID, type RowTools, rowId, steer } from "../search/index.ts";
import { ActivityChart } from "./activity-chart.tsx";
import { type Day, dayAt, type Outline, rowNear, scrollRange, slotOfRow } from "./geometry.ts";
import { DayHeading, Slots } from "./slots.tsx";
import type { Timeline } from "./use-timeline.ts";
import "./timeline.css";

/** Below this width an entry takes two lines. */
const NARROW = 560;
/** Slots drawn beyond each edge, because the browser scrolls ahead of the script. */
const OVERSCAN = 12;

interface TimelineListProps {
  timeline: Timeline;
  outline: Outline;
  tools: RowTools;
}

/** Draws only the slots in view, however long the timeline is. */
export function TimelineList({ timeline, outline, tools }: TimelineListProps): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [{ scrollTop, width, height }, setFrame] = useState({ scrollTop: 0, width: 0, height: 0 });
  const slotHeight = width < NARROW ? 48 : 36;
  const slots = outline.rows + outline.headings.length;
  const [scrollHeight, scale] = scrollRange(slots * slotHeight, height);
  const top = scrollTop * scale;
  const topSlot = Math.min(Math.round(top / slotHeight), slots - 1);
  const first = Math.max(0, topSlot - OVERSCAN);
  const last = Math.min(slots - 1, topSlot + Math.ceil(height / slotHeight) + OVERSCAN);
  const selectedSlot = slotOfRow(outline, timeline.index);
  const { place } = timeline;

  function measure(): void {
    if (!scroller.current) return;
    const { scrollTop, clientWidth: width, clientHeight: height } = scroller.current;
    setFrame({ scrollTop, width, height });
  }

  function scrollToSlot(slot: number): void {
    place.topSlot = Math.max(0, slot);
    scroller.current?.scrollTo({ top: (slot * slotHeight) / scale });
    measure();
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    measure();
    return () => observer.disconnect();
  }, []);

  const drawn = useRef<{
    outline: Outline;
    slotHeight: number;
    index: number;
    topEntry?: TimelineEntry;
    /** How many slots the top of the view is below that entry. */
    below: number;
  }>(null);
  useLayoutEffect(() => {
    if (width === 0) return;
    const before = drawn.current;
    const topRow = rowNear(outline, topSlot);
    const below = top / slotHeight - slotOfRow(outline, topRow);
    const { index } = timeline;
    drawn.current = { outline, slotHeight, index, below, topEntry: timeline.entryAt(topRow) };
    const inView = height / slotHeight;

    if (place.centreSelection) {
      place.centreSelection = false;
      return scrollToSlot(selectedSlot - Math.floor(inView / 2));
    }
    // On the way back from another screen, or to another width.
    if (before?.slotHeight !== slotHeight) return scrollToSlot(place.topSlot);
    place.topSlot = top / slotHeight;
    timeline.show(rowNear(outline, first), rowNear(outline, last));
    if (before.outline !== outline) {
      // Entries that arrive above must not move what is being read.
      const moved = top > 0 ? timeline.indexOf(before.topEntry) : undefined;
      if (moved !== undefined) scrollToSlot(slotOfRow(outline, moved) + before.below);
    } else if (before.index !== index) {
      // Its headings come into view with it, and the pinned day covers one slot.
      const from = index === 0 ? 0 : slotOfRow(outline, index - 1);
      if (selectedSlot - 1 < place.topSlot) scrollToSlot(from);
      else if (selectedSlot + 1 > place.topSlot + inView) scrollToSlot(selectedSlot + 1 - inView);
    }
  });

  function jumpTo(day: Day): void {
    if (drawn.current) drawn.current.index = day.firstRow;
    timeline.select(day.firstRow);
    scrollToSlot(day.slot);
  }

  const selectedDrawn = selectedSlot >= first && selectedSlot <= last;
  const topDay = dayAt(outline, topSlot);
  return (
    <div
      class="timeline"
      data-narrow={width < NARROW || undefined}
      style={{ "--slot": `${slotHeight}px` }}
    >
      <ActivityChart days={outline.days} current={topDay} width={width} onJump={jumpTo} />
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
            <Slots {...{ timeline, outline, tools, first, last }} />
          </div>
        </div>
      </div>
    </div>
  );
}
