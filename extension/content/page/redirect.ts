// Recognises a page that only sends the user on to another.

import { samePath } from "../visits.ts";

/** Any page gets this long to send the user on, and a nearly empty one with a script longer. */
const HOLD_MS = 500;
const STUB_HOLD_MS = 4000;
const STUB_CHARS = 200;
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

export class RedirectWatch {
  private departsAt: number | undefined;
  private firstReadAt: number | undefined;

  constructor(signal: AbortSignal) {
    const onNavigate = ({ userInitiated, navigationType, destination }: NavigateEvent): void => {
      const byUser = userInitiated || navigator.userActivation.isActive;
      const stays = destination.sameDocument && samePath(destination.url, location.href);
      if (byUser || stays || navigationType === "reload" || navigationType === "traverse") return;
      this.departsAt = performance.now();
    };
    globalThis.navigation?.addEventListener("navigate", onNavigate, { signal });
  }

  /** The page is leaving by itself, or has said that it will. */
  get isRedirecting(): boolean {
    return this.departsAt !== undefined && performance.now() < this.departsAt + DEPARTURE_MS;
  }

  /** How much longer a page that shows `text` is held back, to see whether it stays. */
  waitMs(text: string): number {
    const now = performance.now();
    this.firstReadAt ??= now;
    const refresh = refreshDelayMs();
    if (refresh !== undefined) this.departsAt ??= now + refresh;
    if (this.departsAt !== undefined) return this.departsAt + DEPARTURE_MS - now;
    const isStub = text.length < STUB_CHARS && document.scripts.length > 0;
    return this.firstReadAt + (isStub ? STUB_HOLD_MS : HOLD_MS) - now;
  }
}
