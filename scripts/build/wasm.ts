// Compiles the Rust side into extension/generated: the TypeScript types and the WASM packages.

import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { sha256Of } from "../support/download.ts";
import { cacheDir, generatedDir, root } from "../support/paths.ts";
import { output, run, say } from "../support/run.ts";

export interface WasmPackage {
  name: string;
  crate: string;
  /** The other crates of ours that it is built from. */
  uses: string[];
  features?: string;
}

const ENGINE_CRATES = ["protocol", "core", "formats", "providers", "engine"];

export const EXTENSION_PACKAGES: WasmPackage[] = [
  { name: "engine", crate: "wasm", uses: ENGINE_CRATES },
  { name: "encoder", crate: "encoder", uses: [] },
  { name: "encoder-relaxed", crate: "encoder", uses: [], features: "relaxed" },
];
const INDEX_PACKAGE: WasmPackage = {
  name: "index",
  crate: "index-module",
  uses: ["protocol", "core"],
};

const PROFILE = process.env.RETRACE_QUICK ? ["--profile", "quick"] : ["--release"];
const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
/** A panic names its source file, and a package should not carry the builder's home folder. */
const REMAP = JSON.stringify([`--remap-path-prefix=${cargoHome}=cargo`]);
const builds = join(cacheDir, "builds");
const BUILDS_KEPT = 60;

function filesUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

/** Gives the folder that `make` filled, running it only when a source or the compiler differs. */
function cached(variant: string, sources: string[], make: (folder: string) => void): string {
  const files = ["Cargo.toml", "Cargo.lock", ".cargo", ...sources].map((path) => join(root, path));
  const hashes = files.flatMap(filesUnder).map((file) => sha256Of(readFileSync(file)));
  const compiler = [output("rustc", ["--version"]), process.env.RUSTFLAGS];
  const folder = join(builds, sha256Of([variant, ...compiler, ...hashes].join()));
  const done = join(folder, ".done");
  if (!existsSync(done)) make(folder);
  writeFileSync(done, "");
  utimesSync(folder, new Date(), new Date());
  return folder;
}

function dropOldBuilds(): void {
  const folders = readdirSync(builds).map((name) => join(builds, name));
  folders.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const folder of folders.slice(BUILDS_KEPT)) rmSync(folder, { recursive: true });
}

export function buildPackage({ name, crate, uses, features }: WasmPackage): void {
  const sources = [crate, ...uses].flatMap((dir) => [
    `crates/${dir}/src`,
    `crates/${dir}/Cargo.toml`,
  ]);
  const built = cached([name, features, PROFILE, REMAP].join(), sources, (folder) => {
    say(`Compiling the ${name} module`);
    run("wasm-pack", [
      ...["--quiet", "build", `crates/${crate}`, "--target", "web", ...PROFILE],
      // wasm-opt costs minutes of build time and gains no speed.
      ...["--mode", "no-install", "--no-opt", "--no-pack", "--out-dir", folder, "--out-name", name],
      ...["--", "--config", `target.wasm32-unknown-unknown.rustflags=${REMAP}`],
      ...(features ? ["--features", features] : []),
    ]);
  });
  cpSync(built, join(generatedDir, name), { recursive: true });
}

export function buildWasm(): void {
  const types = cached("types", ["crates/protocol", "build.rs", "manifest.json"], (folder) => {
    say("Generating the TypeScript types");
    run("cargo", ["check", "--quiet", "--package", "retrace"]);
    cpSync(join(generatedDir, "protocol.ts"), join(folder, "protocol.ts"));
  });
  cpSync(join(types, "protocol.ts"), join(generatedDir, "protocol.ts"));
  for (const wasmPackage of [...EXTENSION_PACKAGES, INDEX_PACKAGE]) buildPackage(wasmPackage);
  dropOldBuilds();
}
