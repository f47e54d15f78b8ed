// The content script for every site but the chat sites.

import type { PdfVisit } from "../../background/capture/api.ts";
import { captureIsOn, submit, takeOver } from "../link.ts";
import { arrivalTime, watchVisits } from "../visits.ts";
import { followPage, readPageNow } from "./follow.ts";

function pdfVisit(): PdfVisit {
  const fileName = location.pathname.split("/").at(-1) ?? "";
  const title = document.title || (new URLSearchParams(`name=${fileName}`).get("name") ?? "");
  return { url: location.href, title, openedAt: arrivalTime() };
}

const isPdf = document.contentType === "application/pdf";
const hasText = /^text\/(html|plain|markdown)$|xhtml/.test(document.contentType);

takeOver(async () =>
  isPdf ? { kind: "pdf", fields: pdfVisit() } : { kind: "page", fields: await readPageNow() },
);

watchVisits(async (visit) => {
  if (hasText) followPage(visit);
  else if (isPdf && (await captureIsOn())) await submit("capturePdf", pdfVisit());
});
