// Hands files to the engine and follows its report. The import itself needs no open page.

import { useEffect } from "preact/hooks";
import type { FileReport, ImportFiles } from "../../generated/protocol.ts";
import { callEngine } from "../../shared/call-engine.ts";
import { codedError, isPassing, request } from "../../shared/messages.ts";
import { useEngineEvent } from "../hooks/index.ts";
import { Observable, showError, useObservable } from "../kit/index.ts";
import { withPdfsRead } from "./pdf-files.ts";

const REFRESH_MS = 200;
/** A file that stops the engine every time must not be retried for ever. */
const MAX_RESUMES = 3;

const report = new Observable<FileReport[] | undefined>(undefined);
/** Files chosen in this page, with how often each has been resumed. */
const chosen = new Map<File, number>();
/** What the person has said of a file: whose chats to take from it, or its recovery key. */
const answers = new WeakMap<File, ImportFiles>();
let following = false;
let stale = false;

export function isActive({ stage }: FileReport): boolean {
  return stage === "waiting" || stage === "checking" || stage === "importing";
}

export async function startImport(picked: File[]): Promise<void> {
  if (picked.length === 0) return;
  const files = await withPdfsRead(picked);
  for (const file of files) chosen.set(file, (chosen.get(file) ?? -1) + 1);
  const said: ImportFiles = Object.assign({}, ...files.map((file) => answers.get(file)));
  await callEngine("importFiles", said, { files });
  await followStarted();
}

/** The file of a report's row, if it was chosen in this page. */
export function heldFile({ name, size, modified }: FileReport): File | undefined {
  return [...chosen.keys()].findLast(
    (file) => file.name === name && file.size === size && file.lastModified === modified,
  );
}

export function importAgain(file: File, answer: ImportFiles): Promise<void> {
  answers.set(file, answer);
  chosen.delete(file);
  return startImport([file]);
}

/** Restores these items of the backup at index `file` of the report, though they were forgotten. */
export async function bringBack(file: number, urls: string[]): Promise<void> {
  await callEngine("bringBack", { file, urls });
  await followStarted();
}

async function followStarted(): Promise<void> {
  void follow();
  await request("followImport", {});
  await show((await callEngine("importReport", {})).value);
}

/** A backup is never shown as restored before its settings are. */
async function show(files: FileReport[]): Promise<void> {
  if (files.some(({ formats }) => formats.includes("backup"))) await request("followImport", {});
  report.set(files);
}

export async function cancelImport(): Promise<void> {
  await request("cancelImport", {});
}

/** The files that were cut short by the engine stopping, and that this page still holds. */
function resumable(files: FileReport[]): File[] {
  return files.flatMap((file) => {
    const held = file.stage === "interrupted" && !file.problem ? heldFile(file) : undefined;
    return held && (chosen.get(held) ?? 0) < MAX_RESUMES ? [held] : [];
  });
}

async function refresh(): Promise<void> {
  const { value: files } = await callEngine("importReport", {});
  const interrupted = resumable(files);
  if (interrupted.length > 0) return startImport(interrupted);
  await show(files);
  // An engine that is killed announces nothing, so a running import is asked after.
  stale ||= files.some(isActive);
}

async function follow(): Promise<void> {
  stale = true;
  if (following) return;
  following = true;
  while (stale) {
    stale = false;
    await refresh().catch((error) => {
      stale = isPassing(codedError(error)) && chosen.size > 0;
      if (stale) return;
      report.set(report.value ?? []);
      showError(error);
    });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
  following = false;
}

/** Undefined until the engine has answered. */
export function useImportReport(): FileReport[] | undefined {
  useEffect(() => void follow(), []);
  useEngineEvent((event) => event.type === "transfer" && void follow());
  return useObservable(report);
}
