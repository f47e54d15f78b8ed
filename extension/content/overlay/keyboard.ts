// The page's keyboard. Listening on the window's capture phase from document_start puts us ahead
// of every handler the site has.

import { request } from "../../shared/messages.ts";
import { pressOf } from "./link.ts";
import type { Overlay } from "./overlay.ts";
import { isPanelKey, isShortcut, PRIMARY_MODIFIER } from "./shortcuts.ts";

const FORWARDED_KEYS = ["Enter", "ArrowUp", "ArrowDown", "Backspace"];

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Takes a key that was meant for the frame, which does not have the focus yet. */
function holdBack(event: KeyboardEvent, overlay: Overlay): void {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (event.key === "Escape") {
    overlay.close();
  } else if (FORWARDED_KEYS.includes(event.key)) {
    overlay.send({ type: "pressed", press: pressOf(event) });
  } else if ([...event.key].length === 1 && !isCommand) {
    overlay.send({ type: "typed", text: event.key });
  } else {
    // Paste, reload and the like are still the browser's to do.
    event.stopImmediatePropagation();
    return;
  }
  swallow(event);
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
    holdBack(event, overlay);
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
  function listen<T extends keyof WindowEventMap>(
    type: T,
    listener: (event: WindowEventMap[T]) => void,
  ): void {
    const guarded = (event: WindowEventMap[T]): void => {
      // A page can make up events, and must not work the overlay with them.
      if (event.isTrusted && isCurrent()) listener(event);
    };
    window.addEventListener(type, guarded, { capture: true, signal });
  }

  let pressedHere = "";
  listen("keydown", (event) => {
    if (!event.repeat) pressedHere = event.key;
    // Still held from closing the overlay, it would send the message in the chat box.
    if (event.key === "Enter" && pressedHere !== "Enter") swallow(event);
    else onKeyDown(event, overlay);
    if (overlay.isOpen) pressedHere = "";
  });
  listen("keyup", (event) => {
    if (overlay.isOpen) swallow(event);
  });
  listen("paste", (event) => {
    if (!overlay.isOpen) return;
    swallow(event);
    overlay.send({ type: "typed", text: event.clipboardData?.getData("text/plain") ?? "" });
  });
}
