// What can be done to a room or a tag.

import type { Room, RoomCount } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { type MenuEntry, offerUndo, plural, reportDone, toast } from "../kit/index.ts";
import { askName, askToDelete } from "./prompts.tsx";

export async function putInRoom(ids: number[], room: Room): Promise<void> {
  const done = await request("assignRoom", { ids, project: room.project, room: room.id });
  reportDone(done, (items) => plural("libraryPutInRoom", items, room.name));
}

/** Out of their room in the project in view, or with none in view out of every room. */
export async function takeOutOfRooms(ids: number[], inView: number | undefined): Promise<void> {
  const shelved = (await request("items", { ids }))
    .flatMap(({ id, places }) => places.map((place) => ({ id, ...place })))
    .filter(({ project, room }) => room !== null && (inView ?? project) === project);
  // This takes a request for each room, and the engine can undo only the latest.
  async function assign(back: boolean): Promise<void> {
    for (const [room, places] of Map.groupBy(shelved, (place) => place.room)) {
      const [ids, project] = [places.map(({ id }) => id), places[0]?.project ?? 0];
      await request("assignRoom", { ids, project, room: back ? room : null });
    }
  }
  await assign(false);
  const { size } = new Set(shelved.map(({ id }) => id));
  if (size === 0) toast(t("uiNothingChanged"));
  else offerUndo(plural("libraryLeftRoom", size), () => assign(true));
}

export async function setTag(ids: number[], tag: string, on: boolean): Promise<void> {
  const done = await request("tagItems", { ids, add: on ? [tag] : [], remove: on ? [] : [tag] });
  reportDone(done, (items) => plural(on ? "libraryTagged" : "libraryUntagged", items, tag));
}

/** Makes a room, and puts `ids` in it. */
export function askNewRoom(project: number, ids: number[] = []): void {
  askName({
    title: t("libraryNewRoom"),
    hint: t("libraryRoomHint"),
    async save(name) {
      const room = await request("createRoom", { project, name });
      if (ids.length > 0) await putInRoom(ids, room);
    },
  });
}

function renameOrDelete(rename: () => unknown, remove: () => unknown): MenuEntry[] {
  return [
    { label: t("libraryRenameMenu"), icon: "edit", run: rename },
    { label: t("libraryDeleteMenu"), icon: "trash", danger: true, run: remove },
  ];
}

/** A tag or a room spares its items from the age limit, so losing it matters while there is one. */
async function effectOn(items: number, message: string): Promise<string[]> {
  if (items === 0) return [t("libraryHoldsNothing")];
  const { maxAgeDays } = await readSettings();
  const ageing = maxAgeDays === null ? [] : [plural("libraryAgeLimitRestarts", maxAgeDays)];
  return [plural(message, items), ...ageing];
}

export function roomEntries(room: RoomCount, onDeleted: () => void): MenuEntry[] {
  const { id, name: current } = room;
  const save = (name: string): Promise<unknown> => request("renameRoom", { id, name });
  async function remove(): Promise<void> {
    reportDone(await request("deleteRoom", { id }), (items) =>
      items === 0 ? t("libraryDeleted", current) : plural("libraryRoomDeleted", items, current),
    );
    onDeleted();
  }
  return renameOrDelete(
    () => askName({ title: t("libraryRenameRoom"), current, save }),
    async () => askToDelete(current, await effectOn(room.items, "libraryDeleteRoomEffect"), remove),
  );
}

/** In all projects and in any spelling, which is what renaming and deleting reach. */
async function countTagged(tag: string): Promise<number> {
  const { tags } = await request("library", {});
  return tags.find(({ name }) => name.toLowerCase() === tag.toLowerCase())?.items ?? 0;
}

/** `onChanged` gets the name to follow, or nothing when the tag is deleted. */
export function tagEntries(current: string, onChanged: (name?: string) => void): MenuEntry[] {
  async function save(to: string): Promise<void> {
    const done = await request("renameTag", { from: current, to });
    const onUndone = (): void => onChanged(current);
    reportDone(done, (items) => plural("libraryTagRenamed", items, to), { onUndone });
    onChanged(to);
  }
  async function remove(): Promise<void> {
    const done = await request("deleteTag", { name: current });
    reportDone(done, (items) => plural("libraryUntagged", items, current));
    onChanged();
  }
  return renameOrDelete(
    async () => {
      const hint = plural("libraryRenameTagHint", await countTagged(current));
      askName({ title: t("libraryRenameTag"), hint, current, save });
    },
    async () => {
      const effect = await effectOn(await countTagged(current), "libraryDeleteTagEffect");
      askToDelete(current, effect, remove);
    },
  );
}
