// How the service worker asks the offscreen document for a PDF's text, and a page for a file's.

import type { PdfReading } from "../generated/protocol.ts";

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

export interface PdfReader {
  readPdf(url: string): Promise<PdfText>;
  readPdfFile(file: File): Promise<PdfReading>;
}

/** `engine/pdf-reader.ts`, which is a bundle of its own because pdf.js is large. */
export function loadPdfReader(): Promise<PdfReader> {
  return import(chrome.runtime.getURL("pdf/reader.js"));
}
