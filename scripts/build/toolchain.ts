// Installs the WASM target and wasm-bindgen where they are missing.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/paths.ts";
import { output, run, say, toolsDir, which } from "../support/run.ts";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** Tools come from source, so that no step depends on a download from a release page. */
function cargoInstall(crate: string, version: string, ...flags: string[]): void {
  say(`Compiling ${crate} ${version} (once; a few minutes)`);
  run("cargo", ["install", "--quiet", crate, "--version", version, "--root", toolsDir, ...flags]);
}

export function ensureToolchain(): void {
  if (!which("rustup")) throw new Error("Rust is missing. Install it from https://rustup.rs");
  if (!output("rustup", ["target", "list", "--installed"]).includes(WASM_TARGET)) {
    say(`Adding the ${WASM_TARGET} target`);
    run("rustup", ["target", "add", WASM_TARGET]);
  }
  const workspace = readFileSync(join(root, "Cargo.toml"), "utf8");
  const bindgen = /^wasm-bindgen = "=(.+)"$/m.exec(workspace)?.[1];
  if (!bindgen) throw new Error("Cargo.toml must pin wasm-bindgen to an exact version");
  if (!which("wasm-bindgen") || !output("wasm-bindgen", ["--version"]).includes(bindgen)) {
    const lightlyOptimised = ["--config", "profile.release.opt-level=1"];
    cargoInstall("wasm-bindgen-cli", bindgen, "--bin", "wasm-bindgen", ...lightlyOptimised);
  }
}
