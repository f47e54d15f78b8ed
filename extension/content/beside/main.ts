// The content script on a search engine's pages. It sees the query, and never a hit.

import { request } from "../../shared/messages.ts";
import type { TabMessage } from "../../shared/tab-messages.ts";
import { webSearchIn } from "../../shared/web-search.ts";
import { Card } from "./card.ts";

let card: Card | undefined;
let query: string | null = null;

function removeCard(): void {
  card?.remove();
  card = undefined;
}

/** Some engines make the next search without loading a page. */
async function follow(): Promise<void> {
  const asked = webSearchIn(location.href);
  if (asked === query || (document as { prerendering?: boolean }).prerendering) return;
  query = asked;
  // An update leaves this script running with no extension behind it.
  const allowed = asked !== null && chrome.runtime.id && (await request("webSearchQuery", {}));
  if (asked !== query) return;
  const open = card?.open;
  removeCard();
  if (allowed) card = new Card(open);
}

chrome.runtime.onMessage.addListener((message: TabMessage, _sender, reply) => {
  if (message.type === "ownsOverlay") reply(card !== undefined && message.secret === card.secret);
  if (message.type === "besideTurnedOff") removeCard();
});
navigation.addEventListener("currententrychange", follow);
document.addEventListener("prerenderingchange", follow);
// A page in the back/forward cache misses the option being turned off.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  query = null;
  void follow();
});
void follow();
