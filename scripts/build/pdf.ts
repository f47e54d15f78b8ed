// Puts pdf.js in a folder of its own, so that nothing loads it until a PDF is opened.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../support/paths.ts";

export async function bundlePdf(extensionDir: string): Promise<void> {
  const library = join(root, "node_modules/pdfjs-dist");
  const outdir = join(extensionDir, "pdf");
  await build({
    entryPoints: { reader: join(root, "extension/engine/pdf-reader.ts") },
    outdir,
    bundle: true,
    format: "esm",
    minify: true,
    logLevel: "warning",
  });
  cpSync(join(library, "legacy/build/pdf.worker.min.mjs"), join(outdir, "worker.js"));
  // Chinese, Japanese and Korean PDFs often name their encoding instead of embedding it.
  for (const name of ["cmaps", "LICENSE"]) {
    cpSync(join(library, name), join(outdir, name), { recursive: true });
  }
}
