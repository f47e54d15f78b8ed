// What can be done with a list's rows, and with the ticked ones.

import { t } from "../../shared/i18n.ts";
import { CONTEXT_KEY, copyAsContext, type Hits } from "../context/index.ts";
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
  isOnItsSite,
  type RowTools,
  rowId,
  type TickableList,
  titleOf,
  useTicks,
} from "../search/index.ts";

const TAGS_ON_A_ROW = 2;

/** Hits or the timeline. */
export interface ItemList extends TickableList {
  openItem: (index: number, inReader: boolean) => void;
  /** Some of its items, as a source of context. */
  contextOf: (ids: number[]) => Hits | Promise<Hits>;
}

export interface Selection {
  /** The ticked items. */
  target: Target;
  tools: RowTools;
  clear: () => void;
  /** Present for a search that has good hits. */
  tickAll: (() => void) | undefined;
  /** Opens the menu of the ticked items, or else of the selected row. */
  showActions: (anchor?: Anchor) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

/** Ticking rows, and acting on them. */
export function useSelection(list: ItemList, shelves: Shelves, scope: string): Selection {
  const ticks = useTicks(list, scope);
  const { ticked, tick, isTicked, clear, tickAll } = ticks;
  const target: Target = { ids: [...ticked] };

  const selectAll: MenuEntry = tickAll !== undefined && {
    label: t("browseSelectAll"),
    icon: "layers",
    run: tickAll,
  };

  function contextEntry(ids: number[], hint?: string): MenuEntry {
    const run = (): void => copyAsContext(() => list.contextOf(ids));
    return { label: t("contextCopyMenu"), icon: "copy", hint, run };
  }

  function showTickedMenu(anchor: Anchor): void {
    const own: MenuEntry[] = [contextEntry(target.ids, CONTEXT_KEY), selectAll, "separator"];
    const entries = [...own, ...itemEntries(target, shelves)];
    showMenu(plural("browseSelected", ticked.size), anchor, entries);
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
      contextEntry([item.id]),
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

  function onKeyDown(event: KeyboardEvent): void {
    ticks.onKeyDown(event);
    if (isComposing(event) || event.defaultPrevented) return;
    const isMenuKey = event.key === "ContextMenu" && (event.target as Element).role === "listbox";
    if (!isMenuKey && !(hasPrimary(event) && !event.shiftKey && letterOf(event) === "K")) return;
    showActions();
    event.preventDefault();
  }

  const tools: RowTools = {
    tick,
    showMenu: showRowMenu,
    isTicked,
    labels: (item) => <Labels item={item} shelves={shelves} mostTags={TAGS_ON_A_ROW} />,
    startDrag: (item, event) =>
      dragItems(event, ticked.has(item.id) ? [...ticked] : [item.id], titleOf(item)),
  };
  return { target, tools, clear, tickAll, showActions, onKeyDown };
}
