// The bar chart above the timeline, which jumps to a date.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { DAY_MS, formatDate, plural } from "../kit/index.ts";
import type { Day } from "./geometry.ts";

const BAR_PIXELS = 10;
const FEWEST_BARS = 30;
const DATE_PIXELS = 110;

/** A run of dates, drawn as one bar. */
interface Bar {
  /** The latest of them. */
  time: number;
  entries: number;
  /** Its days that have entries, newest first. */
  days: Day[];
}

/** Oldest first. Each bar covers as many dates as it must for all of them to fit. */
function barsOf(days: Day[], count: number): Bar[] {
  const age = (day: Day | undefined): number =>
    Math.round(((days[0]?.time ?? 0) - (day?.time ?? 0)) / DAY_MS);
  const datesEach = Math.ceil((age(days.at(-1)) + 1) / count);
  const grouped = Map.groupBy(days, (day) => Math.floor(age(day) / datesEach));
  const used = datesEach > 1 ? Math.floor(age(days.at(-1)) / datesEach) + 1 : count;
  return Array.from({ length: used }, (_, step) => {
    const back = used - 1 - step;
    const held = grouped.get(back) ?? [];
    // From noon, so that a change of the clocks cannot move it to another date.
    const time = (days[0]?.time ?? 0) + DAY_MS / 2 - back * datesEach * DAY_MS;
    return { time, days: held, entries: held.reduce((sum, day) => sum + day.entries, 0) };
  });
}

function describe({ days, entries }: Bar): string {
  const dates = new Set([days.at(-1), days[0]].map((day) => formatDate(day?.time ?? 0)));
  return `${[...dates].join(" – ")} · ${plural("libraryItems", entries)}`;
}

/** Dates under some of the bars, counted from the newest. Each ends where its bar does. */
function Dates({ bars, width }: { bars: Bar[]; width: number }): VNode {
  const step = Math.ceil(bars.length / Math.max(1, Math.floor(width / DATE_PIXELS)));
  const dated = bars.filter((_, at) => (bars.length - 1 - at) % step === 0 && at + 1 >= step * 0.7);
  return (
    <div class="activity-dates" aria-hidden="true">
      {dated.map((bar) => (
        <span
          key={bar.time}
          style={{ right: `${100 - ((bars.indexOf(bar) + 1) / bars.length) * 100}%` }}
        >
          {formatDate(bar.time)}
        </span>
      ))}
    </div>
  );
}

interface ActivityChartProps {
  days: Day[];
  /** The day at the top of the list. */
  current: Day | undefined;
  width: number;
  onJump: (day: Day) => void;
}

/** A slider over the dates, drawn as how much was seen on them. */
export function ActivityChart({ days, current, width, onJump }: ActivityChartProps): VNode | null {
  const count = Math.max(FEWEST_BARS, Math.floor(width / BAR_PIXELS));
  const bars = useMemo(() => barsOf(days, count), [days, count]);
  const [pointed, setPointed] = useState<number>();
  if (days.length < 2 || !current) return null;
  const tallest = Math.max(...bars.map((bar) => bar.entries));
  const position = days.indexOf(current);
  const pointedBar = bars[pointed ?? -1];

  /** The nearest bar with anything in it. */
  function barAt(event: PointerEvent): number {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const under = ((event.clientX - box.left) / box.width) * bars.length - 0.5;
    const distances = bars.map((bar, at) => (bar.entries ? Math.abs(at - under) : Infinity));
    return distances.indexOf(Math.min(...distances));
  }

  function onPointer(event: PointerEvent): void {
    const at = barAt(event);
    const day = bars[at]?.days[0];
    setPointed(at);
    if (event.buttons === 1 && day) onJump(day);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const all = days.length;
    const steps: Record<string, number> = {
      ...{ ArrowLeft: 1, ArrowDown: 1, PageDown: 30, Home: all },
      ...{ ArrowRight: -1, ArrowUp: -1, PageUp: -30, End: -all },
    };
    const day = days[Math.max(0, Math.min(position + (steps[event.key] ?? Number.NaN), all - 1))];
    if (!day) return;
    event.preventDefault();
    onJump(day);
  }

  return (
    <div
      class="activity"
      role="slider"
      tabIndex={0}
      aria-label={t("timelineJump")}
      aria-valuemin={1}
      aria-valuemax={days.length}
      aria-valuenow={days.length - position}
      aria-valuetext={formatDate(current.time)}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onPointerLeave={() => setPointed(undefined)}
      onKeyDown={onKeyDown}
    >
      {bars.map((bar, at) => (
        <span
          key={at}
          data-empty={bar.entries === 0 || undefined}
          data-lit={at === pointed || bar.days.includes(current) || undefined}
          style={{ height: `${Math.sqrt(bar.entries / tallest) * 100}%` }}
        />
      ))}
      <Dates bars={bars} width={width} />
      {pointedBar?.entries ? (
        <div class="activity-tip" style={{ "--at": `${((pointed ?? 0) / bars.length) * 100}%` }}>
          {describe(pointedBar)}
        </div>
      ) : null}
    </div>
  );
}
