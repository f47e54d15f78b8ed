// What the capture scripts and the service worker say to each other.

import type { CaptureChat, CapturePage, PageState, SiteSettings } from "../generated/protocol.ts";

export type PdfVisit = Pick<CapturePage, "url" | "title" | "openedAt">;

declare module "./messages.ts" {
  interface BrowserApi {
    siteSettings: { fields: Record<string, never>; reply: SiteSettings };
    /** A content script sees no text in a PDF, so the extension reads the file itself. */
    capturePdf: { fields: PdfVisit; reply: PageState };
    /** Saves what a tab shows, whatever the sources, mode and pause. Site rules still apply. */
    saveNow: { fields: { tabId: number }; reply: PageState };
  }
}

/** Asks a tab's capture script for a `Reading`. */
export const READ_NOW = "readNow";

export type Reading =
  | { kind: "page"; fields: CapturePage }
  | { kind: "chat"; fields: CaptureChat }
  | { kind: "pdf"; fields: PdfVisit }
  | { kind: "temporaryChat" };
