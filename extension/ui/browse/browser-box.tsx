// The search box, joined to the list beneath it.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { SearchBox } from "../search/index.ts";
import { onListKey } from "./keys.ts";
import { OperatorHelp } from "./operator-help.tsx";
import type { Browser } from "./use-browser.ts";

/** A surface's one search box. `/` brings the focus back to it from anywhere. */
export function BrowserBox(props: { browser: Browser; children?: ComponentChildren }): VNode {
  const { view, onChange, enabled, list, search } = props.browser;
  const input = useRef<HTMLInputElement>(null);
  const typed = enabled ? view.q : "";

  useLayoutEffect(() => {
    if (enabled) input.current?.focus();
  }, [enabled]);

  useLayoutEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      const typing = (event.target as Element).matches("input:read-write, textarea, select");
      const slash = event.key === "/" || event.code === "Slash";
      if (typing || !slash || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      input.current?.select();
      input.current?.focus();
    }
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);

  function insert(example: string): void {
    onChange({ q: `${typed.trimEnd()} ${example}`.trimStart() });
    input.current?.focus();
  }

  return (
    <SearchBox
      inputRef={input}
      value={typed}
      onInput={(q) => onChange({ q })}
      autoFocus={false}
      cursor={enabled ? list : undefined}
      busy={search.busy}
      onKeyDown={enabled ? (event) => onListKey(props.browser, event) : undefined}
    >
      {props.children}
      <OperatorHelp onInsert={insert} hasRooms={props.browser.shelves.rooms.length > 0} />
    </SearchBox>
  );
}
