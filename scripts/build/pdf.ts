// Puts pdf.js in a folder of its own, so that nothing loads it until a PDF is opened.
//
// It is fetched here, and not by `npm ci`, because its package asks for a later Node.js than the
// build needs, so npm would warn. It only ever runs in the browser.

import { execSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { sha256Of } from "../support/download.ts";
import { cacheDir, generatedDir, root } from "../support/paths.ts";
import { run, say } from "../support/run.ts";

const VERSION = "6.5.438";
const SHA256 = "7461aefcd27c4ef0dd76f9ca5760f09466eb6b3f934432670c12132e7b3d6faa";

/** The path of the package's tarball. Only bytes with the right hash reach the cache. */
function tarball(): string {
  const folder = join(cacheDir, "downloads");
  const path = join(folder, SHA256);
  if (existsSync(path)) return path;
  say(`Fetching pdf.js ${VERSION}`);
  mkdirSync(folder, { recursive: true });
  const scratch = mkdtempSync(join(folder, "pdfjs-"));
  try {
    execSync(`npm pack pdfjs-dist@${VERSION} --loglevel=error`, { cwd: scratch });
    const fetched = join(scratch, `pdfjs-dist-${VERSION}.tgz`);
    const actual = sha256Of(readFileSync(fetched));
    if (actual !== SHA256) throw new Error(`pdf.js ${VERSION} has sha256 ${actual}, not ${SHA256}`);
    renameSync(fetched, path);
  } finally {
    rmSync(scratch, { recursive: true });
  }
  return path;
}

/** The folder of the package, which is unpacked on first use where tsconfig.json looks for it. */
export function pdfLibrary(): string {
  const folder = join(generatedDir, "pdfjs-dist");
  const described = join(folder, "package.json");
  if (existsSync(described) && JSON.parse(readFileSync(described, "utf8")).version === VERSION) {
    return folder;
  }
  const unfinished = `${folder}.part`;
  for (const old of [folder, unfinished]) rmSync(old, { recursive: true, force: true });
  mkdirSync(unfinished, { recursive: true });
  run("tar", ["-xzf", tarball(), "-C", unfinished, "--strip-components=1"]);
  renameSync(unfinished, folder);
  return folder;
}

export async function bundlePdf(extensionDir: string): Promise<void> {
  const library = pdfLibrary();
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
