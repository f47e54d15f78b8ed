// One reading of a page, as the fields of a capture.

import type { CapturePage, Notice } from "../../generated/protocol.ts";
import { arrivalTime } from "../visits.ts";
import { type ExtractOptions, extract, type PageText, type Selection } from "./extract.ts";
import { readSigns } from "./signs.ts";
import { inSlices } from "./slices.ts";
import { typedText } from "./typed.ts";
import { mayBeView } from "./views.ts";

export interface ReadOptions extends Pick<ExtractOptions, "readBySite"> {
  notice?: Notice;
  selection?: Selection;
  /** In place of the document's. */
  title?(): string;
}

export function fieldsOf(page: PageText, openedAt: number, options: ReadOptions): CapturePage {
  const { main, secondary, forms, frames, cut } = page;
  const named = page.bySite === "stale" ? "" : page.title || document.title;
  const title = options.title?.() || named.toWellFormed();
  const text = [...main, ...secondary].join("\n\n");
  const signs = readSigns(document);
  const notice = options.notice ?? (cut ? "cut" : undefined);
  const canonical = document.querySelector<HTMLLinkElement>(
    'head > link[rel~="canonical" i]',
  )?.href;
  // A thread's or a video's address says which item it is, and an app's canonical link may be old.
  const claims = page.bySite === "read" ? {} : { canonical, mayBeView: mayBeView() };
  return { url: location.href, ...claims, title, text, forms, frames, openedAt, notice, signs };
}

export function extractOptions(options: ReadOptions, stale?: Set<string>): ExtractOptions {
  const { selection, readBySite } = options;
  return { selection, readBySite, typed: typedText(), keepsSecondary: (text) => !stale?.has(text) };
}

export async function readPageNow(options: ReadOptions = {}): Promise<CapturePage> {
  const page = await inSlices(extract(document, extractOptions(options)));
  return fieldsOf(page, arrivalTime(), options);
}
