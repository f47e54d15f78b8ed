// Recognises a page that only sends the user on to another.

import { samePath } from "../../shared/addresses.ts";
import { reportLeaving } from "../link.ts";

/** Any page gets this long to send the user on, and a nearly empty one with a script longer. */
const HOLD_MS = 500;
const STUB_HOLD_MS = 4000;
const STUB_CHARS = 200;
/** "You are being redirected" and a link. Whoever sees more for a second may have read it. */
const HOP_CHARS = 400;
const GLANCE_MS = 1000;
/** A picture or a player of this share of the window is something to look at. */
const PICTURE_SHARE = 0.1;
/** A page that refreshes later than this is there to be read. */
const MAX_REFRESH_SECONDS = 10;
/** A page still there after this long has started a download, or was not let go. */
const DEPARTURE_MS = 10_000;

function refreshDelayMs(): number | undefined {
  const meta = document.querySelector<HTMLMetaElement>('meta[http-equiv="refresh" i]');
  const [, seconds, to] =
    /^\s*([\d.]+)[;,\s]+(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(meta?.content ?? "") ?? [];
  const leaves = to && URL.parse(to, document.baseURI)?.href !== location.href;
  return leaves && Number(seconds) <= MAX_REFRESH_SECONDS ? Number(seconds) * 1000 : undefined;
}

function isUnasked({ userInitiated, navigationType }: NavigateEvent): boolean {
  const byUser = userInitiated || navigator.userActivation.isActive;
  return !byUser && navigationType !== "reload" && navigationType !== "traverse";
}

function hasNothingToSee(): boolean {
  const isLarge = ({ clientWidth, clientHeight }: Element): boolean =>
    clientWidth * clientHeight > innerWidth * innerHeight * PICTURE_SHARE;
  const pictures = document.querySelectorAll("img, svg, video, canvas, iframe, frame, embed");
  // biome-ignore lint/performance/useDomNodeTextContent: the text of its script is not shown.
  return (document.body?.innerText.length ?? 0) <= HOP_CHARS && ![...pictures].some(isLarge);
}

/** The browser records a script's `location = …` as it does a click, so only the page can tell. */
export function reportIfLeftByItself(signal: AbortSignal): void {
  const options = { signal, capture: true, passive: true };
  let isTouched = false;
  let to: string | undefined;
  const onTouch = (): void => {
    [isTouched, to] = [true, undefined];
  };
  for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, onTouch, options);
  const onNavigate = (event: NavigateEvent): void => {
    const isHop = !isTouched && !event.destination.sameDocument && isUnasked(event);
    to = isHop && hasNothingToSee() ? event.destination.url : undefined;
  };
  globalThis.navigation?.addEventListener("navigate", onNavigate, { signal });
  const onLeft = (): void => {
    const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const shownAt = Math.floor(performance.timeOrigin + (load?.domInteractive ?? 0));
    if (to) reportLeaving({ url: location.href, to, shownAt });
    to = undefined;
  };
  addEventListener("pagehide", onLeft, { signal });
}

export class RedirectWatch {
  private departsAt: number | undefined;
  private firstReadAt: number | undefined;
  private isLong = false;

  constructor(signal: AbortSignal) {
    const onNavigate = (event: NavigateEvent): void => {
      const { destination } = event;
      const stays = destination.sameDocument && samePath(destination.url, location.href);
      if (!stays && isUnasked(event)) this.departsAt = performance.now();
    };
    globalThis.navigation?.addEventListener("navigate", onNavigate, { signal });
  }

  /** The page is leaving by itself, or has said that it will, and nobody can have read it. */
  get isRedirecting(): boolean {
    const { departsAt, firstReadAt = departsAt } = this;
    if (departsAt === undefined || performance.now() >= departsAt + DEPARTURE_MS) return false;
    return !this.isLong || departsAt - (firstReadAt ?? 0) < GLANCE_MS;
  }

  /** How much longer a page that shows `text` is held back, to see whether it stays. */
  waitMs(text: string): number {
    const now = performance.now();
    this.firstReadAt ??= now;
    this.isLong = text.length > HOP_CHARS;
    const refresh = refreshDelayMs();
    if (refresh !== undefined) this.departsAt ??= now + refresh;
    if (this.isRedirecting) return (this.departsAt ?? now) + DEPARTURE_MS - now;
    const isStub = text.length < STUB_CHARS && document.scripts.length > 0;
    return this.firstReadAt + (isStub ? STUB_HOLD_MS : HOLD_MS) - now;
  }
}
