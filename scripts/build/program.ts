// Compiles the command-line program, with the models inside it.

import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { programPath, root } from "../support/paths.ts";
import { run, say } from "../support/run.ts";
import { packedModels, tableOf } from "./models.ts";

const [PROFILE, FOLDER] = process.env.RETRACE_QUICK ? ["dev", "debug"] : ["cli", "cli"];

/** One a line, in the order that crates/models takes them. */
export async function modelPaths(): Promise<string> {
  const { embedder, multilingual, reranker } = await packedModels();
  return [embedder, multilingual, reranker, tableOf(multilingual)].join("\n");
}

/** Gives the folder that it was built in. */
export async function compileProgram(...targets: string[]): Promise<string> {
  const what = ["--package", "retrace-cli", "--profile", PROFILE, ...targets];
  run("cargo", ["build", "--quiet", ...what], { RETRACE_PACKED_MODELS: await modelPaths() });
  return join(root, "target", FOLDER);
}

export async function buildProgram(): Promise<void> {
  say("Compiling the command-line program");
  const built = join(await compileProgram(), basename(programPath));
  // Removed first, since an assistant may be running the old one.
  rmSync(programPath, { force: true });
  mkdirSync(dirname(programPath), { recursive: true });
  copyFileSync(built, programPath);
}
