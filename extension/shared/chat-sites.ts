// Where the chat sites are, as the browser's match patterns.

import { CHAT_SITES, type ChatSite, type Settings } from "../generated/protocol.ts";

type Named = Pick<Settings, "openWebUi">;

export function patternsOf(sites: ChatSite[]): string[] {
  return sites.flatMap(({ hosts }) => hosts.map((host) => `https://${host}/*`));
}

/** Other things run on the same machine, so the port counts. Firefox's patterns can have none. */
function patternOf(origin: string): string {
  const { protocol, hostname, port } = new URL(origin);
  const isFirefox = !!chrome.runtime.getManifest().browser_specific_settings;
  const ending = isFirefox ? "" : `:${port || (protocol === "https:" ? 443 : 80)}`;
  return `${protocol}//${hostname}${ending}/*`;
}

/** Those that the manifest does not list. Scripts run there only where permission was given. */
export function optionalPatterns({ openWebUi }: Named): string[] {
  const listed = patternsOf(CHAT_SITES.filter(({ isOptional }) => isOptional));
  return [...listed, ...openWebUi.map(patternOf)];
}

export function chatPatterns({ openWebUi }: Named): string[] {
  return [...patternsOf(CHAT_SITES), ...openWebUi.map(patternOf)];
}

export function chatSiteAt(url: string | undefined, { openWebUi }: Named): ChatSite | undefined {
  const origin = URL.parse(url ?? "")?.origin ?? "";
  return CHAT_SITES.find(({ hosts }) =>
    hosts.length > 0
      ? hosts.some((host) => origin === `https://${host}`)
      : openWebUi.includes(origin),
  );
}
