// Rooms and tags as lists that filter the view and take dropped items. An empty list is not shown.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import type { View } from "../browse/view.ts";
import {
  Icon,
  IconButton,
  type IconName,
  MenuButton,
  type MenuEntry,
  showMenu,
} from "../kit/index.ts";
import { carriesItems, droppedItems } from "./drag.ts";
import { askNewRoom, putInRoom, roomEntries, setTag, tagEntries } from "./shelf-actions.ts";
import { roomLabel, type Shelves } from "./use-library.ts";

const FIRST_TAGS = 12;

interface ListProps {
  shelves: Shelves;
  view: View;
  onChange: (changes: Partial<View>) => void;
}

export function RoomList({ shelves, view, onChange }: ListProps): VNode | null {
  if (shelves.rooms.length === 0) return null;
  return (
    <section class="shelf-list" aria-label={t("libraryRooms")}>
      <header>
        <h2>{t("libraryRooms")}</h2>
        <IconButton
          small
          icon="plus"
          label={t("libraryNewRoom")}
          onClick={() => askNewRoom(shelves.active)}
        />
      </header>
      {shelves.rooms.map((room) => {
        const current = view.room === room.id;
        return (
          <Shelf
            key={room.id}
            icon="room"
            {...{ name: roomLabel(room, shelves), items: room.items, current }}
            entries={roomEntries(room, () => current && onChange({ room: undefined }))}
            onClick={() => onChange({ room: current ? undefined : room.id })}
            onDrop={(ids) => putInRoom(ids, room)}
          />
        );
      })}
    </section>
  );
}

export function TagList({ shelves: { tags }, view, onChange }: ListProps): VNode | null {
  const [all, setAll] = useState(false);
  if (tags.length === 0) return null;
  return (
    <section class="shelf-list" aria-label={t("libraryTags")}>
      <header>
        <h2>{t("libraryTags")}</h2>
      </header>
      {tags.slice(0, all ? undefined : FIRST_TAGS).map(({ name, items }) => {
        const current = view.tag?.toLowerCase() === name.toLowerCase();
        return (
          <Shelf
            key={name}
            icon="tag"
            {...{ name, items, current }}
            entries={tagEntries(name, (tag) => current && onChange({ tag }))}
            onClick={() => onChange({ tag: current ? undefined : name })}
            onDrop={(ids) => setTag(ids, name, true)}
          />
        );
      })}
      {tags.length > FIRST_TAGS && (
        <button type="button" class="nav-item" onClick={() => setAll(!all)}>
          <Icon name="more" />
          {all ? t("libraryFewerTags") : t("libraryAllTags", tags.length)}
        </button>
      )}
    </section>
  );
}

interface ShelfProps {
  icon: IconName;
  name: string;
  items: number;
  current: boolean;
  entries: MenuEntry[];
  onClick: () => void;
  onDrop: (ids: number[]) => unknown;
}

function Shelf({ icon, name, items, current, entries, onClick, onDrop }: ShelfProps): VNode {
  const [over, setOver] = useState(false);
  const menuLabel = t("libraryActionsFor", name);
  return (
    <div class="shelf">
      <button
        type="button"
        class="nav-item"
        title={name}
        aria-pressed={current}
        data-drop={over || undefined}
        onClick={onClick}
        onContextMenu={(event) => {
          event.preventDefault();
          showMenu(menuLabel, event.currentTarget, entries);
        }}
        onDragOver={(event) => {
          if (!carriesItems(event)) return;
          event.preventDefault();
          setOver(true);
        }}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => {
          event.preventDefault();
          setOver(false);
          onDrop(droppedItems(event));
        }}
      >
        <Icon name={icon} />
        <bdi class="grow truncate">{name}</bdi>
        <span class="shelf-count">{items.toLocaleString()}</span>
      </button>
      <MenuButton small label={menuLabel} entries={entries} />
    </div>
  );
}
