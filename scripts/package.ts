// Builds, then writes one zip for each store.

import { statSync } from "node:fs";
import { join, relative } from "node:path";
import { buildAll } from "./build/all.ts";
import { writeArchives } from "./package/archives.ts";
import { root } from "./support/paths.ts";
import { say } from "./support/run.ts";

await buildAll();
for (const path of Object.values(writeArchives(join(root, "dist")))) {
  say(`Wrote ${relative(root, path)} (${(statSync(path).size / 1e6).toFixed(1)} MB)`);
}
