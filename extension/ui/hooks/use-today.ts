// Draws a view again when the date changes.

import { useLayoutEffect, useState } from "preact/hooks";

/** One timer set for midnight would be late by as long as the computer slept. */
const CHECK_MS = 10_000;

const today = (): string => new Date().toDateString();

export function useToday(): string {
  const [date, setDate] = useState(today);
  useLayoutEffect(() => {
    const timer = setInterval(() => setDate(today()), CHECK_MS);
    return () => clearInterval(timer);
  }, []);
  return date;
}
