// The content script for every site but the chat sites.

import type { PdfVisit } from "../../shared/capture.ts";
import { whenParsed } from "../clock.ts";
import { captureIsOn, retired, submit, takeOver } from "../link.ts";
import { arrivalTime, watchVisits } from "../visits.ts";
import { followPage } from "./follow.ts";
import { TEXT_TYPES } from "./frames.ts";
import { readPageNow } from "./reading.ts";
import { reportIfLeftByItself } from "./redirect.ts";
import { isSameItem, readBySite } from "./sites.ts";
import { keepCaptions } from "./video/captions.ts";
import { isYouTube, noteVideoLeft } from "./video/youtube.ts";

function fileName(): string {
  const escaped = location.pathname.split("/").at(-1) ?? "";
  // Unlike decodeURIComponent, this bears a stray "%". In a path, "+" and "&" are themselves.
  const query = `name=${escaped.replace(/[+&]/g, encodeURIComponent)}`;
  return new URLSearchParams(query).get("name") ?? "";
}

function pdfVisit(): PdfVisit {
  return { url: location.href, title: document.title || fileName(), openedAt: arrivalTime() };
}

const isPdf = document.contentType === "application/pdf";
const hasText = TEXT_TYPES.test(document.contentType);

takeOver(async () =>
  isPdf
    ? { kind: "pdf", fields: pdfVisit() }
    : { kind: "page", fields: await readPageNow({ readBySite }) },
);

/** A PDF has nothing to send later, so one opened during a pause is simply left out. */
async function sendPdf(): Promise<void> {
  if (await captureIsOn()) await submit("capturePdf", pdfVisit());
}

reportIfLeftByItself(retired);
const changes = new EventTarget();
if (isYouTube(location)) keepCaptions(() => changes.dispatchEvent(new Event("change")), retired);

watchVisits((visit) => {
  if (isYouTube(location)) noteVideoLeft(visit.inApp);
  if (hasText) followPage(visit, { readBySite, changes });
  else if (isPdf) whenParsed(() => void sendPdf(), visit.left);
}, isSameItem);
