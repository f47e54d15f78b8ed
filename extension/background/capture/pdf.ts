// The service worker's side of reading a PDF. The offscreen document does the reading.

import type { PageState } from "../../generated/protocol.ts";
import type { PdfVisit } from "../../shared/capture.ts";
import { PDF_CHANNEL, PDF_TIME_LIMIT_MS, type PdfJob, type PdfText } from "../../shared/pdf-job.ts";
import { engine } from "../engine.ts";

function readInHost(url: string): Promise<PdfText | null> {
  const job: PdfJob = { url, replyTo: `${PDF_CHANNEL}:${crypto.randomUUID()}` };
  const [jobs, replies] = [new BroadcastChannel(PDF_CHANNEL), new BroadcastChannel(job.replyTo)];
  return new Promise<PdfText | null>((resolve) => {
    replies.onmessage = ({ data }: MessageEvent<PdfText | null>) => resolve(data);
    jobs.postMessage(job);
    setTimeout(resolve, PDF_TIME_LIMIT_MS, null);
  }).finally(() => {
    jobs.close();
    replies.close();
  });
}

export async function capturePdf(visit: PdfVisit, manual: boolean): Promise<PageState> {
  const { url, openedAt } = visit;
  const titleOnly = { url, title: visit.title, openedAt, manual, text: "" };
  // The engine judges the title first, so a PDF that would be skipped is never fetched.
  const state = await engine("capturePage", titleOnly);
  const reason = state.skipped?.reason;
  if (reason && (!manual || reason === "rule" || reason === "neverKept")) return state;
  // Firefox has no offscreen document, and keeps scripts out of its PDF viewer.
  const pdf = chrome.offscreen ? await readInHost(url) : null;
  const title = pdf?.title || visit.title;
  if (!pdf?.text) return engine("capturePage", { ...titleOnly, title, notice: "unreadablePdf" });
  const notice = pdf.cut ? "cut" : undefined;
  return engine("capturePage", { ...titleOnly, title, text: pdf.text, notice });
}
