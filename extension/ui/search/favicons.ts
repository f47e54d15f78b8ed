// Site icons from the browser's own cache. Nothing here reaches the network.

import { Observable } from "../kit/index.ts";

// Firefox has no way to read its icon cache.
const HAS_CACHE = chrome.runtime.getManifest().permissions?.includes("favicon");
const NO_SITE = "https://none.invalid/";

export function faviconUrl(pageUrl: string): string {
  return `/_favicon/?size=32&pageUrl=${encodeURIComponent(pageUrl)}`;
}

async function bytesOf(pageUrl: string): Promise<string> {
  const response = await fetch(faviconUrl(pageUrl));
  return new Uint8Array(await response.arrayBuffer()).join();
}

let placeholder: Promise<string> | undefined;

/** For a site it has no icon of, the browser answers with a grey globe rather than an error. */
async function isCached(pageUrl: string): Promise<boolean> {
  placeholder ??= bytesOf(NO_SITE);
  const [own, none] = await Promise.all([bytesOf(pageUrl), placeholder]);
  return own !== none;
}

const bySite = new Map<string, Observable<boolean | undefined>>();

/** Whether the browser has an icon for this page's site; undefined until it has been asked. */
export function hasFavicon(pageUrl: string): Observable<boolean | undefined> {
  const site = URL.parse(pageUrl)?.host ?? "";
  const known = bySite.get(site);
  if (known) return known;
  const answer = new Observable<boolean | undefined>(HAS_CACHE && site ? undefined : false);
  bySite.set(site, answer);
  if (answer.value === undefined) {
    isCached(pageUrl).then(
      (cached) => answer.set(cached),
      () => answer.set(false),
    );
  }
  return answer;
}
