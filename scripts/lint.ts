// `npm run lint`: formatting, lints and types, for Rust and TypeScript.

import { pdfLibrary } from "./build/pdf.ts";
import { ensureToolchain, WASM_TARGET } from "./build/toolchain.ts";
import { buildWasm } from "./build/wasm.ts";
import { run, say } from "./support/run.ts";

const FUZZ_TARGETS = "--manifest-path=fuzz/Cargo.toml";

function clippy(...args: string[]): void {
  run("cargo", ["clippy", "--quiet", "--locked", ...args, "--", "--deny", "warnings"]);
}

ensureToolchain();
// The type checker needs the modules' declarations.
const built = buildWasm();
say("rustfmt and clippy");
run("rustup", ["--quiet", "component", "add", "rustfmt", "clippy"]);
run("cargo", ["fmt", "--all", "--check"]);
run("cargo", ["fmt", FUZZ_TARGETS, "--check"]);
clippy("--workspace", "--all-targets");
clippy(FUZZ_TARGETS, "--target-dir=target", "--no-default-features");
// The SIMD kernels are compiled only for this target.
const forWasm = ["--lib", "--target", WASM_TARGET];
clippy("--package=retrace-wasm", "--package=retrace-encoder", ...forWasm);
clippy("--package=retrace-encoder", "--features=relaxed", ...forWasm);
say("Biome");
run("biome", ["ci", "--error-on-warnings", "."]);
say("TypeScript");
await built;
pdfLibrary();
run("tsc", []);
