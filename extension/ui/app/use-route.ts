// The screen and parameters that the address's hash names, and the way back through them.

import { useLayoutEffect, useState } from "preact/hooks";

/** `#item/7?q=otter` has the screen "item", the argument "7" and one parameter. */
export interface Route {
  screen: string;
  argument: string | undefined;
  parameters: URLSearchParams;
}

/** The browser restores only the window's scrolling, and these screens scroll inside it. */
const SCROLLER = ".reader";

/** How far down each entry of the tab's history was left. */
const places = new Map<string | undefined, number>();
let awaited: MutationObserver | undefined;

function parse(hash: string): Route {
  const [path = "", ...query] = hash.slice(1).split("?");
  const [screen = "", argument] = path.split("/");
  return { screen, argument, parameters: new URLSearchParams(query.join("?")) };
}

function notePlace(): void {
  const scroller = document.querySelector(SCROLLER);
  if (scroller) places.set(navigation.currentEntry?.id, scroller.scrollTop);
}

/** Waits for the screen, which is drawn once its item has been read. */
function returnToPlace(): void {
  awaited?.disconnect();
  const [top, left] = [places.get(navigation.currentEntry?.id), document.querySelector(SCROLLER)];
  if (top === undefined) return;
  awaited = new MutationObserver(() => {
    const scroller = document.querySelector(SCROLLER);
    if (!scroller || scroller === left) return;
    scroller.scrollTop = top;
    // In a narrow window the related items, which come later, are part of its height.
    if (scroller.scrollTop >= top - 1 || !scroller.querySelector(".loading")) awaited?.disconnect();
  });
  awaited.observe(document.body, { childList: true, subtree: true });
}

/** Goes to the screen before this one. False if the tab was opened here. */
export function goBack(): boolean {
  const before = navigation.entries()[(navigation.currentEntry?.index ?? 0) - 1];
  if (before?.sameDocument) history.back();
  return before?.sameDocument ?? false;
}

/** Typing replaces the history entry, so that Back does not retrace it letter by letter. */
export function useRoute(): [Route, (hash: string, replace: boolean) => void] {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const life = new AbortController();
    addEventListener("hashchange", () => setHash(location.hash), life);
    navigation.addEventListener("navigate", notePlace, life);
    navigation.addEventListener("currententrychange", returnToPlace, life);
    return () => life.abort();
  }, []);
  function go(to: string, replace: boolean): void {
    history[replace ? "replaceState" : "pushState"](null, "", to);
    setHash(to);
  }
  return [parse(hash), go];
}
