// The menu of an item, or of a selection.

import type { Item, Project } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { type MenuEntry, plural, present, reportDone, saveFile, toast } from "../kit/index.ts";
import { ForgetDialog } from "../privacy/index.tsx";
import { isWebUrl, openApp, readerRoute } from "../search/index.ts";
import { sittingEntryFor } from "../timeline/show-in-sitting.ts";
import { ExportDialog } from "../transfer/index.tsx";
import { askNewProject } from "./project-menu.tsx";
import { askNewRoom, putInRoom, takeOutOfRooms } from "./shelf-actions.ts";
import { TagsDialog } from "./tags-dialog.tsx";
import { projectName, roomLabel, type Shelves } from "./use-library.ts";

/** What a menu acts on. */
export interface Target {
  ids: number[];
  /** Present when there is one item. */
  item?: Item;
  /** The reader has its own "Save as note", which knows what is selected there. */
  inReader?: boolean;
}

export function editTags(ids: number[]): void {
  present((close) => <TagsDialog ids={ids} onClose={close} />);
}

export async function crystallise(id: number, turns?: number[]): Promise<void> {
  const locus = await request("crystallise", { id, turns });
  await openApp(readerRoute(locus.id));
}

export async function saveLocusFile(id: number): Promise<void> {
  const { name, text } = await request("locusFile", { id });
  saveFile(name, new Blob([text], { type: "text/markdown" }));
}

function roomChoices({ ids, item }: Target, shelves: Shelves): MenuEntry[] {
  const holds = (room: number): boolean | undefined =>
    item?.places.some((place) => place.room === room);
  return [
    ...shelves.rooms.map((room) => ({
      label: roomLabel(room, shelves),
      icon: "room" as const,
      checked: holds(room.id),
      run: () => putInRoom(ids, room),
    })),
    "separator",
    { label: t("libraryNewRoomMenu"), icon: "plus", run: () => askNewRoom(shelves.active, ids) },
    shelves.rooms.some((room) => holds(room.id) ?? true) && {
      label: t("libraryLeaveRoom"),
      icon: "close",
      run: () => takeOutOfRooms(ids, shelves.project),
    },
  ];
}

function projectChoices({ ids, item }: Target, shelves: Shelves, copy: boolean): MenuEntry[] {
  const from = shelves.project ?? null;
  // The reader and `project:` show items from outside the project in view, so that is offered too.
  const changesNothing = (id: number): boolean =>
    item?.places[copy ? "some" : "every"](({ project }) => project === id) ?? false;
  const isSource = (id: number): boolean =>
    id === from && (item?.places.some(({ project }) => project === id) ?? false);
  async function place(project: Project): Promise<void> {
    const done = await request("placeItems", { ids, project: project.id, copy, from });
    const message = copy ? "libraryCopied" : "libraryMoved";
    reportDone(done, (items) => plural(message, items, projectName(project)));
  }
  return [
    ...shelves.projects
      .filter(({ id }) => !changesNothing(id) && !isSource(id))
      .map((project) => ({
        label: projectName(project),
        icon: "project" as const,
        run: () => place(project),
      })),
    "separator",
    { label: t("libraryNewProjectMenu"), icon: "plus", run: () => askNewProject(place) },
  ];
}

function singleItemEntries({ id, kind, url }: Item, inReader = false): MenuEntry[] {
  return [
    isWebUrl(url) && {
      label: t("libraryCopyLink"),
      icon: "copy",
      run: () => navigator.clipboard.writeText(url).then(() => toast(t("libraryLinkCopied"))),
    },
    (kind === "page" || kind === "conversation") &&
      !inReader && {
        label: t("noteSave"),
        icon: "locus",
        run: () => crystallise(id),
      },
    kind === "locus" && {
      label: t("librarySaveLocus"),
      icon: "download",
      run: () => saveLocusFile(id),
    },
  ];
}

export function itemEntries(target: Target, shelves: Shelves): MenuEntry[] {
  const { ids, item } = target;
  const site = item?.site;
  return [
    { label: t("libraryTagsMenu"), icon: "tag", run: () => editTags(ids) },
    shelves.rooms.length > 0 && {
      label: t("libraryToRoom"),
      icon: "room",
      entries: roomChoices(target, shelves),
    },
    { label: t("libraryMoveTo"), icon: "project", entries: projectChoices(target, shelves, false) },
    { label: t("libraryCopyTo"), icon: "layers", entries: projectChoices(target, shelves, true) },
    "separator",
    item !== undefined && sittingEntryFor(item),
    ...(item ? singleItemEntries(item, target.inReader) : []),
    {
      label: t("libraryExport"),
      icon: "upload",
      run: () => present((close) => <ExportDialog ids={ids} onClose={close} />),
    },
    "separator",
    {
      label: t("libraryForget"),
      icon: "trash",
      danger: true,
      run: () => present((close) => <ForgetDialog ids={ids} onClose={close} />),
    },
    site !== "" && {
      label: t("privacyNeverKeep"),
      icon: "shield",
      danger: true,
      run: () => present((close) => <ForgetDialog never ids={ids} onClose={close} />),
    },
    Boolean(site) && {
      label: t("libraryForgetSite"),
      icon: "globe",
      danger: true,
      run: () => present((close) => <ForgetDialog allReading filter={{ site }} onClose={close} />),
    },
  ];
}
