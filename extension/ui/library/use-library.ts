// The project in view, with its rooms and tags.

import { useEffect } from "preact/hooks";
import {
  DEFAULT_SETTINGS,
  type Library,
  type Project,
  type Room,
} from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { configure, useRequest, useSettings } from "../hooks/index.ts";
import { Observable, useObservable } from "../kit/index.ts";

/** The project that always exists. */
export const DEFAULT_PROJECT: number = DEFAULT_SETTINGS.activeProject;

/** Widens this page's view. It is not remembered, and new captures still go to the active project. */
export const allProjects: Observable<boolean> = new Observable(false);

/** The projects, and the rooms, tags and sites of those in view. */
export interface Shelves extends Omit<Library, "projects"> {
  projects: (Project & { items?: number })[];
  active: number;
  /** The project in view; undefined for all of them. */
  project: number | undefined;
}

/** `known` stands in for the projects until the engine answers. */
export function useLibrary(known: Project[] = []): Shelves {
  const active = useSettings()?.activeProject ?? DEFAULT_PROJECT;
  const project = useObservable(allProjects) ? undefined : active;
  const { value, loading } = useRequest("library", { project });

  // Erasing everything, or deleting a project by message, leaves the setting behind.
  const gone =
    project !== undefined && !loading && value?.projects.every(({ id }) => id !== project);
  useEffect(() => {
    if (gone) void configure({ activeProject: DEFAULT_PROJECT });
  }, [gone]);

  return { projects: known, rooms: [], tags: [], sites: [], ...value, active, project };
}

/** A room's name, after its project's when a room of the same name is in view too. */
export function roomLabel(room: Room, { rooms, projects }: Shelves): string {
  const name = room.name.toLowerCase();
  const hasTwin = rooms.some((other) => other.id !== room.id && other.name.toLowerCase() === name);
  const project = projects.find(({ id }) => id === room.project);
  return hasTwin ? t("libraryRoomOf", projectName(project), room.name) : room.name;
}

export function projectName(project: Project | undefined): string {
  return project?.name || t("libraryDefaultProject");
}
