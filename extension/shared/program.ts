// Talks to the command-line program, for the contexts that cannot, such as the engine's worker.

import { PROGRAM_HOST, type ProgramReply, type ProgramRequest } from "../generated/protocol.ts";
import { t } from "./i18n.ts";
import { codedError } from "./messages.ts";
import type { ProgramJob } from "./program-job.ts";

export const NATIVE_MESSAGING: chrome.permissions.Permissions = {
  permissions: ["nativeMessaging"],
};

export async function askProgram(message: ProgramRequest): Promise<ProgramReply> {
  try {
    return await chrome.runtime.sendNativeMessage(PROGRAM_HOST, message);
  } catch {
    return { is: "failed", error: { code: "sync", message: t("programNotReached") } };
  }
}

export function carryJobs(
  channel: string,
  ask: (message: ProgramRequest) => Promise<ProgramReply>,
): void {
  new BroadcastChannel(channel).onmessage = async ({ data }: MessageEvent<ProgramJob>) => {
    const failed = (why: unknown): ProgramReply => ({
      is: "failed",
      error: { ...codedError(why), code: "sync" },
    });
    const [reply, replies] = [
      await ask(data.message).catch(failed),
      new BroadcastChannel(data.replyTo),
    ];
    replies.postMessage(reply);
    replies.close();
  };
}
