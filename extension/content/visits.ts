// Tells when the user arrives at an address: by loading it, within an app, or by going back.

import { retired } from "./link.ts";

export interface Visit {
  openedAt: number;
  /** The document was already showing another address, whose content may still be there. */
  inApp: boolean;
  /** Fires when the user leaves. */
  left: AbortSignal;
}

let openedAt = Math.floor(performance.timeOrigin);

export function arrivalTime(): number {
  return openedAt;
}

/** A fragment names a place in the page, unless it is a route such as `#/inbox`. */
function currentRoute(): string {
  return location.href.replace(/#(?![/!]).*/, "");
}

export function watchVisits(onVisit: (visit: Visit) => void): void {
  const options = { signal: retired };
  let current = new AbortController();
  let route = currentRoute();
  const begin = (inApp: boolean): void => {
    current.abort();
    current = new AbortController();
    route = currentRoute();
    onVisit({ openedAt, inApp, left: AbortSignal.any([current.signal, retired]) });
  };
  const arrive = (inApp: boolean): void => {
    openedAt = Date.now();
    begin(inApp);
  };
  const start = (): void => {
    const onEntryChange = (): void => {
      if (currentRoute() !== route) arrive(true);
    };
    globalThis.navigation?.addEventListener("currententrychange", onEntryChange, options);
    addEventListener("pageshow", ({ persisted }) => persisted && arrive(false), options);
  };

  // A prerendered page is one that the user has not opened, and may never open.
  if ((document as { prerendering?: boolean }).prerendering) {
    const activate = (): void => {
      start();
      arrive(false);
    };
    document.addEventListener("prerenderingchange", activate, options);
  } else {
    start();
    begin(false);
  }
}
