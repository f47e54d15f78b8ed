// How the service worker asks the offscreen document for a PDF's text.

export const PDF_CHANNEL = "retrace:pdf";
export const PDF_TIME_LIMIT_MS = 120_000;

export interface PdfJob {
  url: string;
  /** The channel for the answer: a `PdfText`, or `null` if the file could not be read. */
  replyTo: string;
}

export interface PdfText {
  title: string;
  text: string;
  cut: boolean;
}
