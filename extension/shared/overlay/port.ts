// What the content script and its frame say to each other, over a port that the page never sees.

/** A key press, in a form that crosses a port and can be dispatched again. */
export type Press = Pick<
  KeyboardEvent,
  "key" | "code" | "keyCode" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey"
>;

export type Edit = { type: "typed"; text: string } | { type: "pressed"; press: Press };

export type ToFrame =
  | { type: "open" }
  /** What reached the page before the frame had the focus. */
  | Edit
  | { type: "takeFocus" }
  /** The focus has come back to the page, as after Shift+Tab. */
  | { type: "pageFocused" }
  | { type: "closed" };

export type FromFrame =
  | { type: "shown" }
  | { type: "close" }
  | { type: "handBack"; press: Press }
  | { type: "insert"; text: string };

export function pressOf({ key, code, keyCode, ctrlKey, metaKey, shiftKey, altKey }: Press): Press {
  return { key, code, keyCode, ctrlKey, metaKey, shiftKey, altKey };
}

export function replay(press: Press, target: EventTarget): void {
  const reach = { bubbles: true, cancelable: true, composed: true };
  target.dispatchEvent(new KeyboardEvent("keydown", { ...press, ...reach }));
}
