// Every step of a build, in order.

import { mkdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { extensionDir, root } from "../support/paths.ts";
import { say } from "../support/run.ts";
import { bundleExtension, bundleIndexModule } from "./bundle.ts";
import { bundleModels } from "./models.ts";
import { bundlePdf } from "./pdf.ts";
import { buildProgram } from "./program.ts";
import { ensureToolchain } from "./toolchain.ts";
import { buildWasm } from "./wasm.ts";

export async function buildExtension(): Promise<void> {
  ensureToolchain();
  await buildWasm();
  say("Bundling the extension");
  rmSync(extensionDir, { recursive: true, force: true });
  mkdirSync(extensionDir, { recursive: true });
  await bundleExtension(extensionDir);
  await bundleIndexModule(join(root, "dist/index"));
  await bundleModels(extensionDir);
  await bundlePdf(extensionDir);
  say(`Built ${relative(root, extensionDir)} and dist/index`);
}

export async function buildAll(): Promise<void> {
  await buildExtension();
  await buildProgram();
  say("Built dist/cli");
}
