// What the capture scripts and the service worker say to each other.

import type {
  CaptureChat,
  CapturePage,
  CapturePdf,
  CaptureResponse,
} from "../generated/protocol.ts";

export type PdfVisit = CapturePdf;

/** Asks a tab's capture script for a `Reading`. */
export const READ_NOW = "readNow";

export type Shown =
  | { kind: "page"; fields: CapturePage }
  | { kind: "chat"; fields: CaptureChat }
  | { kind: "response"; fields: CaptureResponse }
  | { kind: "pdf"; fields: PdfVisit };

/** `responses` are those by which a chat's page loaded it. */
export type Reading = (Shown & { responses?: CaptureResponse[] }) | { kind: "temporaryChat" };
