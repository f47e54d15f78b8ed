// Packs the command-line program for this system, with its manual and licences.

import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import manifest from "../../manifest.json" with { type: "json" };
import { extensionDir, programPath, root } from "../support/paths.ts";
import { run } from "../support/run.ts";
import { programLicences } from "./licences.ts";

/** A tar file, because not every unzip leaves a program executable. Gives its path. */
export function writeProgramArchive(folder: string): string {
  const name = `retrace-${manifest.version}-cli-${process.platform}-${process.arch}`;
  const [scratch, path] = [mkdtempSync(join(tmpdir(), "retrace-")), join(folder, `${name}.tar.gz`)];
  const files = {
    [basename(programPath)]: programPath,
    "README.md": join(root, "docs/guide/terminal.md"),
    "LICENSE.txt": join(root, "LICENSE"),
    "models/LICENSE.txt": join(extensionDir, "models/LICENSE.txt"),
    "models/NOTICE.txt": join(extensionDir, "models/NOTICE.txt"),
  };
  try {
    for (const [file, source] of Object.entries(files)) cpSync(source, join(scratch, name, file));
    writeFileSync(join(scratch, name, "THIRD-PARTY-LICENSES.txt"), programLicences());
    run("tar", ["-czf", path, "-C", scratch, name]);
  } finally {
    rmSync(scratch, { recursive: true });
  }
  return path;
}
