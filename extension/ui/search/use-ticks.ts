// The ticked rows of a list.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Item } from "../../generated/protocol.ts";
import { hasPrimary, isComposing, letterOf } from "../kit/index.ts";
import { type Cursor, rowForKey } from "./cursor.ts";
import type { RowTicks } from "./row.tsx";

export interface TickableList extends Cursor {
  itemAt: (index: number) => Item | undefined;
  itemsBetween: (first: number, last: number) => Promise<Item[]>;
  /** Every item that is in the list, where that is known. */
  listed: ReadonlySet<number> | undefined;
  /** Asks a list that holds only the rows near the view to know `listed` whenever it changes. */
  wantListed?: (wanted: boolean) => void;
  /** What "Select all" takes, in a list that offers it. */
  everyId?: () => Promise<number[]>;
}

export interface Ticks extends RowTicks {
  /** In the order in which they were ticked. */
  ticked: ReadonlySet<number>;
  clear: () => void;
  tickAll: (() => void) | undefined;
  onKeyDown: (event: KeyboardEvent) => void;
}

/** A tick goes when its row leaves the list, or `scope` changes. */
export function useTicks(list: TickableList, scope: string): Ticks {
  const [state, setState] = useState({ scope, ids: new Set<number>() });
  const lastTicked = useRef<number>(null);
  if (state.scope !== scope) setState({ scope, ids: new Set() });
  const ticked = state.ids;

  function change(update: (ids: Set<number>) => Set<number>): void {
    setState((old) => (old.scope === scope ? { scope, ids: update(old.ids) } : old));
  }

  const { listed, everyId } = list;
  list.wantListed?.(ticked.size > 0);
  useLayoutEffect(() => {
    if (listed && !ticked.isSubsetOf(listed)) change((ids) => ids.intersection(listed));
  }, [listed]);

  const untick = (gone: ReadonlySet<number>): void => change((ids) => ids.difference(gone));
  const add = (more: number[]): void => change((ids) => ids.union(new Set(more)));
  const clear = (): void => untick(ticked);
  const tickAll = everyId && ((): void => void everyId().then(add));

  async function tickBetween(from: number, to: number): Promise<void> {
    const items = await list.itemsBetween(Math.min(from, to), Math.max(from, to));
    add(items.map(({ id }) => id));
  }

  function tick(index: number, range: boolean): void {
    const id = list.itemAt(index)?.id;
    if (id !== undefined && !range && ticked.has(id)) untick(new Set([id]));
    else void tickBetween(range && ticked.size > 0 ? (lastTicked.current ?? index) : index, index);
    lastTicked.current = index;
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.defaultPrevented) return;
    const target = event.target as Element;
    const inList = target.role === "listbox";
    const steers = inList || target.matches("[type=search]");
    const extendTo = steers && event.shiftKey ? rowForKey(list, event) : undefined;
    if (event.key === "Escape" && ticked.size > 0) clear();
    else if (inList && event.key === " ") tick(list.index, false);
    else if (inList && tickAll && hasPrimary(event) && letterOf(event) === "A") tickAll();
    else if (extendTo !== undefined) {
      void tickBetween(list.index, extendTo);
      list.select(extendTo);
    } else return;
    event.preventDefault();
  }

  return { ticked, isTicked: ({ id }) => ticked.has(id), tick, clear, tickAll, onKeyDown };
}
