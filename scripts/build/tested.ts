// The crates that `cargo test` compiles, and the evaluation compiled along with them.

import { join } from "node:path";
import { root } from "../support/paths.ts";
import { run } from "../support/run.ts";

/** The program is tested as it was built, in tests/cli. */
export const TESTED_CRATES = ["--workspace", "--exclude=retrace-cli", "--exclude=retrace-models"];

/** Alone, its dependencies would get other features, and the engine would be compiled again. */
export function buildEvalAsTested(): string {
  run("cargo", ["build", "--quiet", ...TESTED_CRATES, "--tests", "--bin=retrace-eval"]);
  return join(root, "target/debug/retrace-eval");
}
