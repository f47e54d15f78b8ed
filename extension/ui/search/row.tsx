// One item in a list of hits or in the timeline.

import type { ComponentChildren, VNode } from "preact";
import { AGENT_NAMES, type Hit, type Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { type Anchor, hasPrimary, Icon, type IconName } from "../kit/index.ts";
import { type Cursor, rowId } from "./cursor.ts";
import { ItemIcon } from "./item-icon.tsx";
import { appUrl, isOnItsSite, isWebUrl, readerRoute } from "./open.ts";

export interface RowTicks {
  isTicked: (item: Item) => boolean;
  /** With `range`, ticks every row from the one last ticked. */
  tick: (index: number, range: boolean) => void;
}

/** What a row offers where items can be organised. The overlay's rows can only be ticked. */
export interface RowTools extends RowTicks {
  showMenu: (index: number, anchor: Anchor) => void;
  startDrag: (item: Item, event: DragEvent) => void;
  /** The item's room and tags. */
  labels: (item: Item) => ComponentChildren;
}

interface RowProps {
  item: Item & Partial<Pick<Hit, "passage">>;
  index: number;
  cursor: Cursor;
  tools?: RowTicks & Partial<RowTools>;
  onOpen: (inReader: boolean) => void;
  children: ComponentChildren;
}

/** One option of a list. Its small controls are for the pointer; keys reach the same actions. */
export function Row({ item, index, cursor, tools, onOpen, children }: RowProps): VNode {
  const ticked = tools?.isTicked(item);

  function onClick(event: MouseEvent): void {
    event.preventDefault();
    focusList(event);
    const control = (event.target as Element).closest<HTMLElement>("[data-control]");
    const name = control?.dataset.control;
    if (tools && (name === "tick" || event.shiftKey)) tools.tick(index, event.shiftKey);
    else if (control && name === "more") tools?.showMenu?.(index, control);
    else onOpen(name === "reader" || hasPrimary(event));
  }

  function onContextMenu(event: MouseEvent): void {
    event.preventDefault();
    focusList(event);
    cursor.select(index);
    tools?.showMenu?.(index, { x: event.clientX, y: event.clientY });
  }

  return (
    <a
      id={rowId(index)}
      class="row"
      role="option"
      tabIndex={-1}
      href={isOnItsSite(item) ? item.url : appUrl(readerRoute(item.id, "", item.passage))}
      aria-selected={index === cursor.index}
      aria-checked={ticked || undefined}
      aria-posinset={index + 1}
      aria-setsize={cursor.count}
      onClick={onClick}
      onContextMenu={tools?.showMenu && onContextMenu}
      onDragStart={(event) => tools?.startDrag?.(item, event)}
      onMouseMove={(event) => {
        // Rows that scroll under a resting pointer get this event too.
        if ((event.movementX || event.movementY) && index !== cursor.index) cursor.select(index);
      }}
    >
      <span class="row-lead" data-control={tools && "tick"} aria-hidden="true">
        <ItemIcon item={item} />
        {tools && <span class="row-tick">{ticked && <Icon name="check" size={12} />}</span>}
      </span>
      {children}
      {tools?.showMenu && (
        <span class="row-controls" aria-hidden="true">
          <RowControl name="reader" label={t("searchOpenReader")} />
          <RowControl name="more" label={t("searchActions")} />
        </span>
      )}
    </a>
  );
}

/** A click leaves the focus on its row, and the keys are the list's. Moved sooner, it stops a drag. */
function focusList({ target }: Event): void {
  (target as Element).closest<HTMLElement>("[role=listbox]")?.focus({ preventScroll: true });
}

function RowControl({ name, label }: { name: IconName; label: string }): VNode {
  return (
    <span data-control={name} title={label}>
      <Icon name={name} />
    </span>
  );
}

/** What to call an item whose page gave no title. */
export function titleOf(item: Item): string {
  if (item.title) return item.title;
  if (item.kind === "conversation") return t("searchUntitledChat");
  return isWebUrl(item.url) ? siteOf(item) + pathOf(item) : t("searchUntitled");
}

/** A UUID, or a long run of letters and digits. */
const OPAQUE_ID = /[\da-f]{8}(-[\da-f]{4}){3}|(?=[a-z]{0,15}\d)[\da-z]{16}/i;

/** What follows the site in an item's address, unless that is an id, which tells a person nothing. */
export function pathOf({ url, site, kind }: Item): string {
  const address = isWebUrl(url) ? url.replace(/^https?:\/\/(www\.)?|\/$/g, "") : "";
  const path = address.startsWith(site) ? address.slice(site.length) : "";
  return kind === "conversation" || OPAQUE_ID.test(path) ? "" : path;
}

export function siteOf(item: Item): string {
  const agent = Object.entries(AGENT_NAMES).find(([prefix]) => item.url.startsWith(prefix));
  return item.site || agent?.[1] || t(`searchKind_${item.kind}`);
}
