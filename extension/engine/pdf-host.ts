// Runs in the offscreen document, and loads pdf.js only when there is a PDF to read.

import { loadPdfReader, PDF_CHANNEL, type PdfJob } from "../shared/pdf-job.ts";

new BroadcastChannel(PDF_CHANNEL).onmessage = async ({ data }: MessageEvent<PdfJob>) => {
  const reader = await loadPdfReader();
  const replies = new BroadcastChannel(data.replyTo);
  // Whatever the cause, the item is kept as a title and marked as unreadable.
  replies.postMessage(await reader.readPdf(data.url).catch(() => null));
  replies.close();
};
