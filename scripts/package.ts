// Builds, then writes one zip for each store, and the command-line program for this system.

import { statSync } from "node:fs";
import { join, relative } from "node:path";
import { buildAll } from "./build/all.ts";
import { writeArchives } from "./package/archives.ts";
import { writeProgramArchive } from "./package/program.ts";
import { root } from "./support/paths.ts";
import { say } from "./support/run.ts";

await buildAll();
const folder = join(root, "dist");
for (const path of [...Object.values(writeArchives(folder)), writeProgramArchive(folder)]) {
  say(`Wrote ${relative(root, path)} (${(statSync(path).size / 1e6).toFixed(1)} MB)`);
}
