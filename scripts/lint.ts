import { ensureToolchain, WASM_TARGET } from "./build/toolchain.ts";
import { buildWasm } from "./build/wasm.ts";
import { run, say } from "./support/run.ts";

ensureToolchain();
say("rustfmt and clippy");
run("rustup", ["--quiet", "component", "add", "rustfmt", "clippy"]);
run("cargo", ["fmt", "--all", "--check"]);
const denyWarnings = ["--", "--deny", "warnings"];
run("cargo", ["clippy", "--quiet", "--locked", "--workspace", "--all-targets", ...denyWarnings]);
// The SIMD kernels are compiled only for this target.
const modules = ["wasm", "encoder", "index-module"].map((crate) => `--package=retrace-${crate}`);
for (const features of [[], ["--features=retrace-encoder/relaxed"]]) {
  const target = ["--lib", "--target", WASM_TARGET, ...features];
  run("cargo", ["clippy", "--quiet", ...modules, ...target, ...denyWarnings]);
}
say("Biome");
run("biome", ["ci", "--error-on-warnings", "."]);
say("TypeScript");
buildWasm();
run("tsc", []);
