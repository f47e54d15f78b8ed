// `npm run bench [-- SUITE]`: builds the extension, then runs the benchmarks.

import { buildAll, buildExtension } from "../../scripts/build/all.ts";

const SUITES = ["index", "encoder", "models", "scale", "import", "timeline", "terminal", "sync"];

// What remains of the command line is the suite's own.
const [suite] = process.argv.splice(2, 1);
if (suite !== undefined && !SUITES.includes(suite)) {
  throw new Error(`There is no suite named ${suite}. Choose from ${SUITES.join(", ")}.`);
}
if (process.env.RETRACE_QUICK) throw new Error("Unset RETRACE_QUICK: that build is not optimised.");
await (suite === "terminal" ? buildAll() : buildExtension());
for (const name of suite ? [suite] : ["index", "encoder"]) await import(`./${name}.ts`);
