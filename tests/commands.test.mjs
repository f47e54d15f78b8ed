// Each npm command must load on a fresh clone, where nothing has been generated yet.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { root } from "../scripts/support/paths.ts";

const { scripts } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

for (const [name, command] of Object.entries(scripts)) {
  test(`npm run ${name} imports nothing generated before it builds`, async () => {
    const entry = command.split(" ").at(-1);
    const { metafile } = await build({
      absWorkingDir: root,
      entryPoints: [entry],
      bundle: true,
      write: false,
      metafile: true,
      format: "esm",
      platform: "node",
      packages: "external",
    });
    const loaded = new Set([entry]);
    for (const file of loaded) {
      for (const { path, kind } of metafile.inputs[file]?.imports ?? []) {
        if (kind === "import-statement") loaded.add(path);
      }
    }
    const generated = [...loaded].filter((path) => path.startsWith("extension/generated/"));
    assert.deepEqual(generated, []);
  });
}
