// Dates and numbers, in the browser's language.

import { t } from "../../shared/i18n.ts";

export const DAY_MS = 86_400_000;

const dates = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat(undefined, options);

const CLOCK = dates({ timeStyle: "short" });
const THIS_YEAR = dates({ month: "short", day: "numeric" });
const ANY_YEAR = dates({ dateStyle: "medium" });
const WEEKDAY_THIS_YEAR = dates({ weekday: "long", month: "long", day: "numeric" });
const WEEKDAY_ANY_YEAR = dates({ dateStyle: "full" });

function recentDayName(time: number): string | undefined {
  const midnight = (at: number): number => new Date(at).setHours(0, 0, 0, 0);
  const daysAgo = Math.round((midnight(Date.now()) - midnight(time)) / DAY_MS);
  return daysAgo === 0 ? t("uiToday") : daysAgo === 1 ? t("uiYesterday") : undefined;
}

function isThisYear(time: number): boolean {
  return new Date(time).getFullYear() === new Date().getFullYear();
}

export function formatTime(time: number): string {
  return CLOCK.format(time);
}

/** "9:10 – 9:45 AM". */
export function formatTimes(start: number, end: number): string {
  return CLOCK.formatRange(start, end);
}

/** "Today", "Mar 4" or "Mar 4, 2024". */
export function formatDate(time: number): string {
  return recentDayName(time) ?? (isThisYear(time) ? THIS_YEAR : ANY_YEAR).format(time);
}

/** "Today" or "Tuesday, March 4", for a heading. */
export function formatDay(time: number): string {
  const format = isThisYear(time) ? WEEKDAY_THIS_YEAR : WEEKDAY_ANY_YEAR;
  return recentDayName(time) ?? format.format(time);
}

export function formatDateTime(time: number): string {
  return `${formatDate(time)}, ${formatTime(time)}`;
}

/** Only zero bytes is shown as 0 kB. */
export function formatBytes(bytes: number): string {
  const power = bytes < 1e6 ? 1 : bytes < 1e9 ? 2 : 3;
  const unit = ["kilobyte", "megabyte", "gigabyte"][power - 1];
  const options = { style: "unit", unit, maximumFractionDigits: power - 1 } as const;
  return (Math.max(bytes, bytes && 1000) / 1000 ** power).toLocaleString(undefined, options);
}

/** Looks up `key` + "One" for exactly one and `key` otherwise; the count is `$1`. */
export function plural(key: string, count: number, ...others: string[]): string {
  return t(count === 1 ? `${key}One` : key, count.toLocaleString(), ...others);
}
