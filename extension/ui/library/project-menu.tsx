// The menu that switches, makes, renames and deletes projects.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Project } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { configure, useRequest } from "../hooks/index.ts";
import {
  Field,
  FormDialog,
  Loading,
  MenuButton,
  type MenuEntry,
  plural,
  present,
  reportDone,
  Select,
} from "../kit/index.ts";
import { ExportDialog } from "../transfer/index.tsx";
import { askName } from "./prompts.tsx";
import { askNewRoom } from "./shelf-actions.ts";
import { allProjects, DEFAULT_PROJECT, projectName, type Shelves } from "./use-library.ts";

async function switchTo(activeProject: number): Promise<void> {
  await configure({ activeProject });
  allProjects.set(false);
}

export function askNewProject(use: (project: Project) => Promise<unknown>): void {
  askName({
    title: t("libraryNewProject"),
    hint: t("libraryProjectHint"),
    save: async (name) => use(await request("createProject", { name })),
  });
}

function entriesFor(project: Project, others: Project[]): MenuEntry[] {
  const { id } = project;
  return [
    { label: t("libraryNewRoomMenu"), icon: "room", run: () => askNewRoom(id) },
    {
      label: t("libraryRenameProjectMenu"),
      icon: "edit",
      run: () =>
        askName({
          title: t("libraryRenameProject"),
          current: projectName(project),
          save: (name) => request("renameProject", { id, name }),
        }),
    },
    {
      label: t("libraryExportProject"),
      icon: "download",
      run: () => present((close) => <ExportDialog filter={{ project: id }} onClose={close} />),
    },
    id !== DEFAULT_PROJECT && {
      label: t("libraryDeleteProject"),
      icon: "trash",
      danger: true,
      run: () => present((close) => <DeleteProject {...{ project, others }} onClose={close} />),
    },
  ];
}

export function ProjectMenu({ shelves }: { shelves: Shelves }): VNode {
  const { projects, project: inView } = shelves;
  const current = projects.find(({ id }) => id === inView);
  const others = projects.filter((project) => project !== current);
  const entries: MenuEntry[] = [
    ...projects.map((project) => ({
      label: projectName(project),
      hint: project.items?.toLocaleString(),
      icon: "project" as const,
      checked: project.id === inView,
      run: () => switchTo(project.id),
    })),
    (projects.length > 1 || inView === undefined) && {
      label: t("libraryAllProjects"),
      icon: "layers",
      checked: inView === undefined,
      run: () => allProjects.set(true),
    },
    "separator",
    {
      label: t("libraryNewProjectMenu"),
      icon: "plus",
      run: () => askNewProject(({ id }) => switchTo(id)),
    },
    ...(current ? entriesFor(current, others) : []),
  ];
  return (
    <MenuButton
      class="project-menu"
      icon={inView === undefined ? "layers" : "project"}
      label={t("libraryProjects")}
      entries={entries}
    >
      {inView === undefined ? t("libraryAllProjects") : projectName(current)}
    </MenuButton>
  );
}

function DeleteProject(props: { project: Project; others: Project[]; onClose: () => void }): VNode {
  const { id } = props.project;
  const name = projectName(props.project);
  const counts = useRequest("library", {}).value?.projects.find((project) => project.id === id);
  const [moveTo, setMoveTo] = useState<number | null>(DEFAULT_PROJECT);
  const options = [
    ...props.others.map((other) => ({
      value: other.id,
      label: t("libraryMoveThemTo", projectName(other)),
    })),
    { value: null, label: t("libraryTrashThem") },
  ];
  async function remove(): Promise<void> {
    // First, so that no view and no capture is left in a project that is gone.
    await switchTo(moveTo ?? DEFAULT_PROJECT);
    const done = await request("deleteProject", { id, moveTo });
    const describe = (items: number): string =>
      items === 0 ? t("libraryDeleted", name) : plural("libraryProjectDeleted", items, name);
    reportDone(done, describe, { onUndone: () => switchTo(id) });
  }
  const label = plural("libraryItsItems", counts?.items ?? 0);
  const trashed = `${plural("libraryTrashThemHint", counts?.onlyHere ?? 0)} ${t("libraryOthersStay")}`;
  return (
    <FormDialog
      danger
      title={t("libraryDeleteNamed", name)}
      submitLabel={t("libraryDelete")}
      disabled={!counts}
      onSubmit={remove}
      onClose={props.onClose}
    >
      {!counts ? (
        <Loading rows={1} />
      ) : counts.items === 0 ? (
        <p>{t("libraryHoldsNothing")}</p>
      ) : (
        <Field label={label} hint={moveTo === null ? trashed : t("libraryMoveThemHint")}>
          <Select label={label} value={moveTo} options={options} onChange={setMoveTo} />
        </Field>
      )}
      <p class="muted">{t("libraryProjectLoses")}</p>
    </FormDialog>
  );
}
