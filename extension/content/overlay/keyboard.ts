// The page's keyboard. Listening on the window's capture phase from document_start puts us ahead
// of every handler the site has.

import { isComposing } from "../../shared/keys.ts";
import { request } from "../../shared/messages.ts";
import { isPanelKey, isShortcut, PRIMARY_MODIFIER } from "../../shared/overlay/shortcuts.ts";
import type { Overlay } from "./overlay.ts";
import { TYPING_EVENTS } from "./waiting-room.ts";

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onKeyDown(event: KeyboardEvent, overlay: Overlay): void {
  if (event.isComposing) return;
  if (isShortcut(event, overlay.key)) {
    if (overlay.isOpen && !event.repeat) {
      // The second press goes on to the site.
      overlay.close();
      return;
    }
    swallow(event);
    if (!event.repeat) overlay.open();
  } else if (isPanelKey(event)) {
    swallow(event);
    void request("openPanel", {});
  } else if (overlay.isOpen) {
    if (event.key !== "Escape" || isComposing(event)) return;
    swallow(event);
    overlay.close();
  } else if (overlay.key && event.key === (overlay.key.primary ? PRIMARY_MODIFIER : "Alt")) {
    overlay.prepare();
  }
}

/** `isCurrent` is asked before each event, and may abort `signal`. */
export function listenToKeyboard(
  overlay: Overlay,
  isCurrent: () => boolean,
  signal: AbortSignal,
): void {
  function listen<T extends Event>(type: string, listener: (event: T) => void): void {
    const guarded = (event: Event): void => {
      // A page can make up events, and must not work the overlay with them. Chromium does not vouch
      // for its own `compositionend`, so that one is heard, and its text is not used.
      if ((event.isTrusted || type === "compositionend") && isCurrent()) listener(event as T);
    };
    window.addEventListener(type, guarded, { capture: true, signal });
  }

  let pressedHere = "";
  listen("keydown", (event: KeyboardEvent) => {
    if (!event.repeat) pressedHere = event.key;
    // Still held from closing the overlay, it would send the message in the chat box.
    if (event.key === "Enter" && pressedHere !== "Enter") swallow(event);
    else onKeyDown(event, overlay);
    if (overlay.isOpen) pressedHere = "";
  });
  for (const type of TYPING_EVENTS) listen(type, (event) => overlay.isOpen && overlay.hear(event));
  listen("blur", ({ target }) => target === window && overlay.pageBlurred());
  listen("focus", ({ target }) => target === window && overlay.pageFocused());
}
