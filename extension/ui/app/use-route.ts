// The screen and parameters that the address's hash names.

import { useLayoutEffect, useState } from "preact/hooks";

/** `#item/7?q=otter` has the screen "item", the argument "7" and one parameter. */
export interface Route {
  screen: string;
  argument: string | undefined;
  parameters: URLSearchParams;
}

function parse(hash: string): Route {
  const [path = "", ...query] = hash.slice(1).split("?");
  const [screen = "", argument] = path.split("/");
  return { screen, argument, parameters: new URLSearchParams(query.join("?")) };
}

/** Typing replaces the history entry, so that Back does not retrace it letter by letter. */
export function useRoute(): [Route, (hash: string, replace: boolean) => void] {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  function go(to: string, replace: boolean): void {
    history[replace ? "replaceState" : "pushState"](null, "", to);
    setHash(to);
  }
  return [parse(hash), go];
}
