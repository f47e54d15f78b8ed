// How the engine's worker has a message taken to the command-line program.

import type { ProgramRequest } from "../generated/protocol.ts";

/** The program's folder, as sync names it. What follows the slash is shown. */
export const PROGRAM_FOLDER = "program/The terminal program";
/** The worker's owner listens here. */
export const PROGRAM_CHANNEL = "retrace:program";
/**
 * A service worker that was running when the permission was granted cannot use it. So the page
 * that asked for it listens on this channel instead, while it holds the lock of the same name.
 */
export const PAGE_CHANNEL = "retrace:program-page";

export interface ProgramJob {
  message: ProgramRequest;
  /** The channel for the `ProgramReply`. */
  replyTo: string;
}
