// Tells when the user arrives at an address: by loading it, within an app, or by going back.

import { routeOf, samePath } from "../shared/addresses.ts";
import { Clock } from "./clock.ts";
import { retired } from "./link.ts";

export interface Visit {
  /** When the address was really loaded. A forgotten page stays out on the strength of it. */
  openedAt: number;
  /** The document was already showing another address, whose content may still be there. */
  inApp: boolean;
  /** It began when a fragment changed what the document shows. */
  isView: boolean;
  clock: Clock;
  /** Fires when the user leaves. */
  left: AbortSignal;
  /** Ends it, since the fragment that came at `time` turned out to show another view. */
  changeView(time: number): void;
}

/** Outlives this copy of the script, so that injecting another is no arrival. */
const world = globalThis as { retraceOpenedAt?: number };

export function arrivalTime(): number {
  const [load] = performance.getEntriesByType("navigation") as { activationStart?: number }[];
  return world.retraceOpenedAt ?? Math.floor(performance.timeOrigin + (load?.activationStart ?? 0));
}

/** Sites strip their tracking parameters once they have read them. */
function onlyTidies(from: string, to: string): boolean {
  const [before, after] = [new URL(routeOf(from)), new URL(routeOf(to))];
  const kept = [...after.searchParams].every(([name, value]) =>
    before.searchParams.has(name, value),
  );
  return kept && before.hash === after.hash;
}

/** `isSameItem` knows the addresses that a page gives itself as it is scrolled or played. */
export function watchVisits(
  onVisit: (visit: Visit) => void,
  isSameItem?: (from: string, to: string) => boolean,
): void {
  const options = { signal: retired };
  let [visit, showing] = [new AbortController(), new AbortController()];
  let address = location.href;
  let clock: Clock;
  const begin = (openedAt: number, inApp: boolean, isView = false): void => {
    visit.abort();
    visit = new AbortController();
    world.retraceOpenedAt = openedAt;
    address = location.href;
    if (!inApp) {
      showing.abort();
      showing = new AbortController();
      clock = new Clock(openedAt, AbortSignal.any([showing.signal, retired]));
    }
    const left = AbortSignal.any([visit.signal, retired]);
    const changeView = (time: number): void => begin(time, true, true);
    onVisit({ openedAt, inApp, isView, clock, left, changeView });
  };
  const onEntryChange = ({ navigationType }: NavigationCurrentEntryChangeEvent): void => {
    if (routeOf(location.href) === routeOf(address)) return;
    if (isSameItem?.(address, location.href)) address = location.href;
    else if (navigationType !== "replace" || !samePath(address, location.href))
      begin(Date.now(), true);
    else if (onlyTidies(address, location.href)) address = location.href;
    // Another query may show other text, but nothing was loaded.
    else begin(arrivalTime(), true);
  };
  const start = (openedAt: number): void => {
    globalThis.navigation?.addEventListener("currententrychange", onEntryChange, options);
    addEventListener("pageshow", ({ persisted }) => persisted && begin(Date.now(), false), options);
    begin(openedAt, false);
  };

  // A prerendered page is one that the user has not opened, and may never open.
  if ((document as { prerendering?: boolean }).prerendering) {
    document.addEventListener("prerenderingchange", () => start(Date.now()), options);
  } else {
    start(arrivalTime());
  }
}
