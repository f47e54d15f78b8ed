// The content script behind the overlay, and behind landing on a chat's turn.

import { request } from "../../shared/messages.ts";
import type { TabMessage } from "../../shared/tab-messages.ts";
import { listenToKeyboard } from "./keyboard.ts";
import { landOnTurn } from "./landing.ts";
import { Overlay } from "./overlay.ts";
import { removeLayers } from "./shadow.ts";

declare global {
  /** Set in our isolated world by the copy of this script that serves the tab. */
  var overlayIsServed: (() => boolean) | undefined;
}

function serve(): () => boolean {
  const overlay = new Overlay(isCurrent);
  const life = new AbortController();
  const { runtime } = chrome;

  /** An update leaves this script running with no extension behind it. Then it stands down. */
  function isCurrent(): boolean {
    if (runtime.id) return true;
    life.abort();
    overlay.remove();
    return false;
  }

  function answer(message: TabMessage): boolean | undefined {
    switch (message.type) {
      case "ownsOverlay":
        return overlay.owns(message.secret);
      case "overlayKeyChanged":
        overlay.key = message.key;
        return true;
      case "landOnTurn":
        return landOnTurn(message.landing);
    }
  }

  async function learnKey(): Promise<void> {
    overlay.key = (await request("siteSettings", {})).overlayKey;
  }

  removeLayers();
  listenToKeyboard(overlay, isCurrent, life.signal);
  runtime.onMessage.addListener((message: TabMessage, _sender, reply) => {
    const answered = answer(message);
    if (answered !== undefined) reply(answered);
  });
  // A page in the back/forward cache misses changes.
  addEventListener("pageshow", ({ persisted }) => persisted && isCurrent() && learnKey());
  void learnKey();
  return isCurrent;
}

// A tab that loads during an install gets the script twice: from the manifest and by injection.
if (!globalThis.overlayIsServed?.()) globalThis.overlayIsServed = serve();
