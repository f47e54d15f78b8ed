// Pairs this browser with the command-line program.

import type { Program, ProgramReply, Settings, SyncStatus } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { RequestError, request } from "../../shared/messages.ts";
import { askProgram, carryJobs, NATIVE_MESSAGING } from "../../shared/program.ts";
import { PAGE_CHANNEL, PROGRAM_FOLDER } from "../../shared/program-job.ts";

const CONNECTING = "connecting-program";

export function syncsThroughProgram({ place }: SyncStatus): boolean {
  return "folder" in place && place.folder === PROGRAM_FOLDER;
}

function accepted(reply: ProgramReply): ProgramReply {
  if (reply.is === "failed") throw new RequestError(reply.error.code, reply.error.message);
  return reply;
}

/** The program, if it is there and has this archive's key. */
export async function connectedProgram(): Promise<Program | undefined> {
  if (!(await chrome.permissions.contains(NATIVE_MESSAGING))) return undefined;
  const [reply, own] = [await askProgram({ ask: "hello" }), await request("recoveryKey", {})];
  return reply.is === "program" && reply.key === own?.key ? reply : undefined;
}

/** Until this page closes. It resolves once some page does. */
function carryFromHere(): Promise<void> {
  return new Promise((resolve) => {
    void navigator.locks.request(PAGE_CHANNEL, { ifAvailable: true }, (lock) => {
      if (lock) carryJobs(PAGE_CHANNEL, askProgram);
      resolve();
      return lock && new Promise(() => {});
    });
  });
}

/** Whether this page was reloaded in the middle of connecting. It says so once. */
export function wasConnecting(): boolean {
  const was = sessionStorage.getItem(CONNECTING) !== null;
  sessionStorage.removeItem(CONNECTING);
  return was;
}

/** Must be called straight from a click, which the browser's permission prompt needs. */
export async function permit(): Promise<void> {
  if (!(await chrome.permissions.request(NATIVE_MESSAGING))) throw new Error(t("programRefused"));
  if (typeof chrome.runtime.sendNativeMessage === "function") return;
  // Chromium gives the function only to pages that load after the grant.
  sessionStorage.setItem(CONNECTING, "");
  location.reload();
  return new Promise(() => {});
}

export async function connect({ languages }: Settings): Promise<void> {
  const status = await request("syncStatus", {});
  await carryFromHere();
  const hello = accepted(await askProgram({ ask: "hello" }));
  // With a key of its own, the program holds the archive of another browser, or of an earlier install.
  const joined = (hello.is === "program" && hello.key) || undefined;
  const own =
    status && !syncsThroughProgram(status)
      ? await request("recoveryKey", {})
      : await request("startSync", { folder: PROGRAM_FOLDER, key: joined });
  const spoken = [...navigator.languages];
  const reply = await askProgram({ ask: "join", key: own?.key ?? "", languages, spoken });
  if (reply.is === "failed" && reply.error.code === "not_found") {
    throw new Error(t("programOtherFolder"));
  }
  accepted(reply);
}

export async function disconnect(): Promise<void> {
  await request("stopSync", {});
  await chrome.permissions.remove(NATIVE_MESSAGING);
}
