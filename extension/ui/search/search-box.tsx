// The search field, which passes the arrows and Enter to a list.

import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { Icon, isComposing } from "../kit/index.ts";
import { type Cursor, LIST_ID, rowId, steer } from "./cursor.ts";

interface SearchBoxProps {
  value: string;
  onInput: (value: string) => void;
  /** The list that the arrows and Enter act on. */
  cursor?: Cursor;
  busy?: boolean;
  /** Runs first, and never while composing. `preventDefault` keeps the key from the list. */
  onKeyDown?: (event: KeyboardEvent) => void;
  inputRef?: RefObject<HTMLInputElement | null>;
  autoFocus?: boolean;
  /** Controls at the end of the box. */
  children?: ComponentChildren;
}

export function SearchBox(props: SearchBoxProps): VNode {
  const { value, onInput, cursor, autoFocus = true } = props;
  const ownRef = useRef<HTMLInputElement>(null);
  const input = props.inputRef ?? ownRef;
  const listed = cursor !== undefined && cursor.count > 0;
  useLayoutEffect(() => {
    if (autoFocus) input.current?.focus();
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    props.onKeyDown?.(event);
    if (cursor) steer(cursor, event);
  }

  return (
    <search class="search-box" data-busy={props.busy || undefined}>
      <Icon name="search" size={18} />
      <input
        ref={input}
        type="search"
        dir="auto"
        value={value}
        placeholder={t("searchPlaceholder")}
        aria-label={t("searchLabel")}
        aria-controls={listed ? LIST_ID : undefined}
        aria-activedescendant={listed ? rowId(cursor.index) : undefined}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {props.children}
    </search>
  );
}
