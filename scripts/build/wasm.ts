// Compiles the Rust side into extension/generated: the TypeScript types and the WASM packages.

import { homedir } from "node:os";
import { join } from "node:path";
import { generatedDir, root } from "../support/paths.ts";
import { run, say } from "../support/run.ts";
import { WASM_TARGET } from "./toolchain.ts";

export interface WasmPackage {
  name: string;
  crate: string;
  feature?: string;
}

export const EXTENSION_PACKAGES: WasmPackage[] = [
  { name: "engine", crate: "retrace-wasm" },
  { name: "encoder", crate: "retrace-encoder" },
  { name: "encoder-relaxed", crate: "retrace-encoder", feature: "relaxed" },
];
const INDEX_PACKAGE: WasmPackage = { name: "index", crate: "retrace-index-module" };

const PROFILE = process.env.RETRACE_QUICK ? "quick" : "release";
const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
/** A panic names its source file, and a package should not carry the builder's home folder. */
const REMAP = JSON.stringify([`--remap-path-prefix=${cargoHome}=cargo`]);

export function buildPackage({ name, crate, feature }: WasmPackage): void {
  // Two variants of a crate have one file name, so in one folder each would outdate the other.
  const targetDir = join(root, "target", feature ?? "");
  run("cargo", [
    ...["build", "--quiet", "--lib", "--package", crate, "--profile", PROFILE],
    ...["--target", WASM_TARGET, "--target-dir", targetDir],
    ...["--config", `target.${WASM_TARGET}.rustflags=${REMAP}`],
    ...(feature ? ["--features", feature] : []),
  ]);
  const module = join(targetDir, WASM_TARGET, PROFILE, `${crate.replaceAll("-", "_")}.wasm`);
  const output = ["--out-dir", join(generatedDir, name), "--out-name", name];
  run("wasm-bindgen", [module, "--target", "web", ...output]);
}

export function buildWasm(): void {
  say("Compiling the Rust modules");
  // The root package's build script writes the types.
  run("cargo", ["check", "--quiet", "--package", "retrace"]);
  for (const wasmPackage of [...EXTENSION_PACKAGES, INDEX_PACKAGE]) buildPackage(wasmPackage);
}
