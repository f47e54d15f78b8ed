// Compiles the Rust side into extension/generated: the TypeScript types and the WASM packages.

import { homedir } from "node:os";
import { join } from "node:path";
import { generatedDir, root } from "../support/paths.ts";
import { run, runAside, say } from "../support/run.ts";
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

/** Two variants of a crate have one file name, so in one folder each would outdate the other. */
const targetDir = (feature = ""): string => join(root, "target", feature);

function cargoBuild(packages: WasmPackage[], feature?: string): string[] {
  return [
    ...["build", "--quiet", "--lib", "--profile", PROFILE],
    ...packages.flatMap(({ crate }) => ["--package", crate]),
    ...["--target", WASM_TARGET, "--target-dir", targetDir(feature)],
    ...["--config", `target.${WASM_TARGET}.rustflags=${REMAP}`],
    ...(feature ? ["--features", feature] : []),
  ];
}

function bind({ name, crate, feature }: WasmPackage): void {
  const file = `${crate.replaceAll("-", "_")}.wasm`;
  const output = ["--out-dir", join(generatedDir, name), "--out-name", name];
  const module = join(targetDir(feature), WASM_TARGET, PROFILE, file);
  run("wasm-bindgen", [module, "--target", "web", ...output]);
}

export function buildPackage(wasmPackage: WasmPackage): void {
  run("cargo", cargoBuild([wasmPackage], wasmPackage.feature));
  bind(wasmPackage);
}

/** The engine keeps one core busy for minutes, so a caller can use the others before it awaits. */
export async function buildWasm(): Promise<void> {
  say("Compiling the Rust modules");
  const all = [...EXTENSION_PACKAGES, INDEX_PACKAGE];
  const plain = all.filter(({ feature }) => !feature);
  const compiled = runAside("cargo", cargoBuild(plain));
  // The root package's build script writes the types.
  run("cargo", ["check", "--quiet", "--package", "retrace"]);
  for (const variant of all.filter(({ feature }) => feature)) buildPackage(variant);
  await compiled;
  for (const wasmPackage of plain) bind(wasmPackage);
}
