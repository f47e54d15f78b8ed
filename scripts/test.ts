// With no arguments runs every test; with paths, builds and runs only those JavaScript tests.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { buildAll } from "./build/all.ts";
import { TESTED_CRATES } from "./build/tested.ts";
import { findChromium } from "./support/chromium.ts";
import { hasDesktop } from "./support/desktop.ts";
import { findFirefox } from "./support/firefox.ts";
import { dataDir, root } from "./support/paths.ts";
import { run, say } from "./support/run.ts";
import { hasRclone } from "./support/webdav.ts";

const chosen = process.argv.slice(2);
const everyFile = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".test.mjs"))
  .map((path) => join("tests", path));

await buildAll();
const browser = findChromium();
if (chosen.length === 0) {
  // Installed now, because two test files could not both run apt-get at once.
  hasDesktop();
  hasRclone();
  findFirefox();
  say("Rust tests");
  run("cargo", ["test", "--quiet", ...TESTED_CRATES]);
}
say("Differential and browser tests");
const runner = ["--import", "tsx", "--test", "--test-reporter=spec", "--test-concurrency=2"];
run(process.execPath, [...runner, ...(chosen.length > 0 ? chosen : everyFile)], {
  RETRACE_CHROMIUM: browser,
});
if (!existsSync(dataDir)) {
  say("Skipped the tests on outside data (saved pages, chats, exports): RETRACE_DATA is not there");
}
