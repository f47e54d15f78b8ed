// What can be done to a room or a tag.

import type { Room } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { type MenuEntry, plural, toast } from "../kit/index.ts";
import { askName, askToDelete } from "./prompts.tsx";

export async function putInRoom(ids: number[], room: Room): Promise<void> {
  await request("assignRoom", { ids, project: room.project, room: room.id });
  toast(plural("libraryPutInRoom", ids.length, room.name));
}

export async function addTag(ids: number[], tag: string): Promise<void> {
  await request("tagItems", { ids, add: [tag], remove: [] });
  toast(plural("libraryTagged", ids.length, tag));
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

function renameOrDelete(rename: () => void, remove: () => void): MenuEntry[] {
  return [
    { label: t("libraryRenameMenu"), icon: "edit", run: rename },
    { label: t("libraryDeleteMenu"), icon: "trash", danger: true, run: remove },
  ];
}

export function roomEntries({ id, name: current }: Room, onDeleted: () => void): MenuEntry[] {
  const save = (name: string): Promise<unknown> => request("renameRoom", { id, name });
  const remove = (): Promise<void> => request("deleteRoom", { id }).then(onDeleted);
  return renameOrDelete(
    () => askName({ title: t("libraryRenameRoom"), current, save }),
    () => askToDelete(current, t("libraryDeleteRoomEffect"), remove),
  );
}

/** `onChanged` gets the new name, or nothing when the tag is deleted. */
export function tagEntries(current: string, onChanged: (name?: string) => void): MenuEntry[] {
  const save = (to: string): Promise<void> =>
    request("renameTag", { from: current, to }).then(() => onChanged(to));
  const remove = (): Promise<void> =>
    request("deleteTag", { name: current }).then(() => onChanged());
  return renameOrDelete(
    () => askName({ title: t("libraryRenameTag"), hint: t("libraryRenameTagHint"), current, save }),
    () => askToDelete(current, t("libraryDeleteTagEffect"), remove),
  );
}
