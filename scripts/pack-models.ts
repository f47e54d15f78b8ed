// Run by crates/models/build.rs: packs the models, and writes their paths to the file that is named.

import { writeFileSync } from "node:fs";
import { modelPaths } from "./build/program.ts";

writeFileSync(process.argv[2] ?? "", await modelPaths());
