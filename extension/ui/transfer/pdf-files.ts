// The engine cannot run pdf.js, so this page reads each PDF and hands over what it found instead.

import type { PdfFile } from "../../generated/protocol.ts";
import { loadPdfReader } from "../../shared/pdf-job.ts";
import { Observable } from "../kit/index.ts";

/** How many chosen PDFs have not been read yet. */
export const pdfsToRead = new Observable(0);

async function isPdf(file: File): Promise<boolean> {
  // A file that cannot be read is left to the engine, which says so in its report.
  const start = await file
    .slice(0, 16)
    .text()
    .catch(() => "");
  return start.trimStart().startsWith("%PDF-");
}

async function standIn(file: File): Promise<File> {
  const found: PdfFile = { retracePdf: await (await loadPdfReader()).readPdfFile(file) };
  return new File([JSON.stringify(found)], file.name, { lastModified: file.lastModified });
}

/** The same files in the same order. PDFs are read one at a time, which bounds the memory. */
export async function withPdfsRead(files: File[]): Promise<File[]> {
  const arePdfs = await Promise.all(files.map(isPdf));
  let left = arePdfs.filter(Boolean).length;
  pdfsToRead.set(pdfsToRead.value + left);
  try {
    const ready = [...files];
    for (const [at, file] of files.entries()) {
      if (!arePdfs[at]) continue;
      ready[at] = await standIn(file);
      left--;
      pdfsToRead.set(pdfsToRead.value - 1);
    }
    return ready;
  } finally {
    pdfsToRead.set(pdfsToRead.value - left);
  }
}
