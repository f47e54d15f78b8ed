// The ticked rows of a list.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import {
  type Anchor,
  hasPrimary,
  isComposing,
  letterOf,
  type MenuEntry,
  plural,
  showMenu,
  withPrimary,
} from "../kit/index.ts";
import { dragItems } from "../library/drag.ts";
import { itemEntries, type Target } from "../library/item-actions.tsx";
import { Labels } from "../library/labels.tsx";
import type { Shelves } from "../library/use-library.ts";
import {
  type Cursor,
  isOnItsSite,
  type RowTools,
  rowForKey,
  rowId,
  titleOf,
} from "../search/index.ts";

const TAGS_ON_A_ROW = 2;

/** Hits or the timeline. */
export interface ItemList extends Cursor {
  itemAt: (index: number) => Item | undefined;
  itemsBetween: (first: number, last: number) => Promise<Item[]>;
  openItem: (index: number, inReader: boolean) => void;
  /** Every item that is in the list, where that is known. */
  listed: ReadonlySet<number> | undefined;
  /** Asks a list that holds only the rows near the view to know `listed` whenever it changes. */
  wantListed?: (wanted: boolean) => void;
}

export interface Selection {
  /** The ticked items. */
  target: Target;
  tools: RowTools;
  clear: () => void;
  tickAll: () => void;
  /** Opens the menu of the ticked items, or else of the selected row. */
  showActions: (anchor?: Anchor) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

/** Ticking rows, and acting on them. A tick goes when its row leaves the list, or `scope` changes. */
export function useSelection(list: ItemList, shelves: Shelves, scope: string): Selection {
  const [state, setState] = useState({ scope, ids: new Set<number>() });
  const lastTicked = useRef<number>(null);
  if (state.scope !== scope) setState({ scope, ids: new Set() });
  const ticked = state.ids;

  function change(update: (ids: Set<number>) => Set<number>): void {
    setState((old) => (old.scope === scope ? { scope, ids: update(old.ids) } : old));
  }

  const { listed } = list;
  list.wantListed?.(ticked.size > 0);
  useLayoutEffect(() => {
    if (listed && !ticked.isSubsetOf(listed)) change((ids) => ids.intersection(listed));
  }, [listed]);

  const untick = (gone: number[]): void => change((ids) => ids.difference(new Set(gone)));
  const target: Target = { ids: [...ticked] };

  async function tickBetween(from: number, to: number): Promise<void> {
    const items = await list.itemsBetween(Math.min(from, to), Math.max(from, to));
    change((ids) => ids.union(new Set(items.map(({ id }) => id))));
  }

  function tick(index: number, range: boolean): void {
    const id = list.itemAt(index)?.id;
    if (id !== undefined && !range && ticked.has(id)) untick([id]);
    else void tickBetween(range && ticked.size > 0 ? (lastTicked.current ?? index) : index, index);
    lastTicked.current = index;
  }

  function showTickedMenu(anchor: Anchor): void {
    showMenu(plural("browseSelected", ticked.size), anchor, itemEntries(target, shelves));
  }

  function showRowMenu(index: number, anchor: Anchor): void {
    const item = list.itemAt(index);
    if (!item) return;
    if (ticked.size > 1 && ticked.has(item.id)) {
      showTickedMenu(anchor);
      return;
    }
    const open = (inReader: boolean) => () => list.openItem(index, inReader);
    const opening: MenuEntry[] = [
      isOnItsSite(item) && {
        label: t("browseOpen"),
        icon: "external",
        hint: "↵",
        run: open(false),
      },
      { label: t("searchOpenReader"), icon: "reader", hint: withPrimary("↵"), run: open(true) },
      {
        label: t(ticked.has(item.id) ? "browseDeselect" : "browseSelect"),
        icon: "check",
        run: () => tick(index, false),
      },
      "separator",
    ];
    const entries = itemEntries({ ids: [item.id], item }, shelves);
    showMenu(t("searchActions"), anchor, [...opening, ...entries]);
  }

  function showActions(anchor?: Anchor): void {
    const row = document.getElementById(rowId(list.index))?.getBoundingClientRect();
    const at = anchor ?? { x: row?.right ?? innerWidth, y: row?.bottom ?? innerHeight };
    if (ticked.size > 0) showTickedMenu(at);
    else showRowMenu(list.index, at);
  }

  const clear = (): void => untick([...ticked]);
  const tickAll = (): void => void tickBetween(0, list.count - 1);

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.defaultPrevented) return;
    const inList = (event.target as Element).role === "listbox";
    const letter = hasPrimary(event) && !event.shiftKey ? letterOf(event) : "";
    const extendTo = event.shiftKey ? rowForKey(list, event) : undefined;
    if (letter === "K" || (inList && event.key === "ContextMenu")) showActions();
    else if (event.key === "Escape" && ticked.size > 0) clear();
    else if (inList && event.key === " ") tick(list.index, false);
    else if (extendTo !== undefined) {
      void tickBetween(list.index, extendTo);
      list.select(extendTo);
    } else return;
    event.preventDefault();
  }

  const tools: RowTools = {
    tick,
    showMenu: showRowMenu,
    isTicked: ({ id }) => ticked.has(id),
    labels: (item) => <Labels item={item} shelves={shelves} mostTags={TAGS_ON_A_ROW} />,
    startDrag: (item, event) =>
      dragItems(event, ticked.has(item.id) ? [...ticked] : [item.id], titleOf(item)),
  };
  return { target, tools, clear, tickAll, showActions, onKeyDown };
}
