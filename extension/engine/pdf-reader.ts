// Reads a PDF's text with pdf.js, from its own address or from a file. A bundle of its own.

import {
  GlobalWorkerOptions,
  getDocument,
  type PDFDocumentProxy,
  type PDFPageProxy,
} from "pdfjs-dist/legacy/build/pdf.mjs";
import { MAX_TEXT_CHARS, type PdfReading } from "../generated/protocol.ts";
import { PDF_TIME_LIMIT_MS, type PdfText } from "../shared/pdf-job.ts";

const MAX_PDF_BYTES = 64 * 2 ** 20;
/** A step down of more than this many line heights starts a paragraph. */
const PARAGRAPH_STEP = 1.7;

GlobalWorkerOptions.workerSrc = chrome.runtime.getURL("pdf/worker.js");

async function download(url: string, signal: AbortSignal): Promise<ArrayBuffer> {
  // The tab's cached copy is out of reach, and one of our own would go stale and outlive forgetting.
  const options = { redirect: "error", credentials: "include", cache: "no-store" } as const;
  const response = await fetch(url, { ...options, signal });
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  let received = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      received += chunk.length;
      if (received > MAX_PDF_BYTES) throw new Error("The PDF is too large");
      output.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(limit)).arrayBuffer();
}

async function textOf(page: PDFPageProxy): Promise<string> {
  let text = "";
  let baseline: number | undefined;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    if (item.str.trim()) {
      const step = Math.abs((baseline ?? item.transform[5]) - item.transform[5]);
      if (text.endsWith("\n") && step > item.height * PARAGRAPH_STEP) text += "\n";
      baseline = item.transform[5];
    }
    text += item.hasEOL ? `${item.str}\n` : item.str;
  }
  page.cleanup();
  // Lines are joined again, and words that a line's end had split.
  return text
    .replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, "")
    .replace(/(?<!\n)\n(?!\n)/g, " ")
    .trim();
}

async function readPages(pdf: PDFDocumentProxy): Promise<PdfText> {
  let text = "";
  for (let number = 1; number <= pdf.numPages && text.length <= MAX_TEXT_CHARS; number++) {
    text += `${await textOf(await pdf.getPage(number))}\n\n`;
  }
  const { Title = "" }: { Title?: string } = (await pdf.getMetadata()).info;
  return {
    title: Title.trim().toWellFormed(),
    text: text.slice(0, MAX_TEXT_CHARS).trim().toWellFormed(),
    cut: text.length > MAX_TEXT_CHARS,
  };
}

async function read(data: ArrayBuffer, timeLimit: AbortSignal): Promise<PdfText> {
  const task = getDocument({
    data,
    cMapUrl: chrome.runtime.getURL("pdf/cmaps/"),
    verbosity: 0,
  });
  timeLimit.onabort = () => void task.destroy();
  try {
    return await readPages(await task.promise);
  } finally {
    await task.destroy();
  }
}

export async function readPdf(url: string): Promise<PdfText> {
  const timeLimit = AbortSignal.timeout(PDF_TIME_LIMIT_MS);
  return read(await download(url, timeLimit), timeLimit);
}

export async function readPdfFile(file: File): Promise<PdfReading> {
  if (file.size > MAX_PDF_BYTES) return { type: "tooLarge" };
  const timeLimit = AbortSignal.timeout(PDF_TIME_LIMIT_MS);
  try {
    return { type: "read", ...(await read(await file.arrayBuffer(), timeLimit)) };
  } catch (error) {
    if (timeLimit.aborted) return { type: "tooSlow" };
    return { type: (error as Error).name === "PasswordException" ? "locked" : "damaged" };
  }
}
