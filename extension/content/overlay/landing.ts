// Scrolls a chat to a hit's passage, or offers the stored copy when the site does not show it.

import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import type { Landing } from "../../shared/tab-messages.ts";
import { currentSite, mountedTurns } from "../chat/dom.ts";
import { routeOf } from "../chat/routes.ts";
import { findPassage } from "./find-passage.ts";
import { hideNotice, showNotice } from "./notice.ts";

const LOOK_EVERY_MS = 150;
/** How long a chat may take to show any message, and then to show the rest. */
const LOAD_MS = 12_000;
const FILL_MS = 2000;
/** The sites jump to a chat's end while it loads, so the passage is held in view this long. */
const HOLD_MS = 1500;
const GLOW = "#7c79f238";

let current: AbortController | undefined;

function showsChat(url: string): boolean {
  const site = currentSite();
  const address = new URL(url);
  if (!site || ![location.hostname, ...site.hosts].includes(address.hostname)) return false;
  const { chat } = routeOf(site);
  return chat !== undefined && chat === routeOf(site, address).chat;
}

/** An animation leaves the site's markup alone. */
function glow(passage: Element): void {
  const lit = { backgroundColor: GLOW, boxShadow: `0 0 0 6px ${GLOW}`, borderRadius: "2px" };
  passage.animate([lit, { ...lit, offset: 0.7 }, {}], 4000);
}

async function follow(landing: Landing, stopped: AbortSignal): Promise<void> {
  let deadline = performance.now() + LOAD_MS;
  let shown: Element | undefined;
  do {
    const messages = showsChat(landing.url) ? mountedTurns() : [];
    const passage = findPassage(messages, landing);
    if (passage && !shown) deadline = performance.now() + HOLD_MS;
    if (messages.length > 0) deadline = Math.min(deadline, performance.now() + FILL_MS);
    if (passage) {
      const fits = passage.clientHeight < innerHeight / 2;
      passage.scrollIntoView({ block: fits ? "center" : "start", behavior: "instant" });
      if (passage !== shown) glow(passage);
      shown = passage;
    }
    const isLastLook = performance.now() > deadline;
    if (isLastLook) break;
    await new Promise((resume) => setTimeout(resume, LOOK_EVERY_MS));
  } while (!stopped.aborted);
  if (shown || stopped.aborted) return;
  const run = (): void => void request("openOfferedCopy", {});
  showNotice(t("landingNotLoaded"), { label: t("landingOpenCopy"), run });
}

/** Says no in a page that the tab is about to leave for the chat. */
export function landOnTurn(landing: Landing): boolean {
  // A page newer than the request, at another address, is where the site redirected to.
  if (!showsChat(landing.url) && performance.timeOrigin < landing.askedAt) return false;
  current?.abort();
  hideNotice();
  const control = new AbortController();
  current = control;
  const stop = (): void => control.abort();
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, stop, { capture: true, passive: true, signal: control.signal });
  }
  void follow(landing, control.signal).finally(stop);
  return true;
}
