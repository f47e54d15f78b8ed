// What the capture scripts and the service worker say to each other.

import type { CaptureChat, CapturePage, CapturePdf } from "../generated/protocol.ts";

export type PdfVisit = CapturePdf;

/** Asks a tab's capture script for a `Reading`. */
export const READ_NOW = "readNow";

export type Reading =
  | { kind: "page"; fields: CapturePage }
  | { kind: "chat"; fields: CaptureChat }
  | { kind: "pdf"; fields: PdfVisit }
  | { kind: "temporaryChat" };
