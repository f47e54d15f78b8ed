// Finds a Chromium that loads unpacked extensions, and installs one if there is none.

import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { installSystemPackage, run, say, which } from "./run.ts";

const MAC_CHROMIUM = "/Applications/Chromium.app/Contents/MacOS/Chromium";

function installed(): string | undefined {
  const elsewhere = [MAC_CHROMIUM, chromium.executablePath()];
  return which("chromium", "chromium-browser") ?? elsewhere.find((path) => existsSync(path));
}

/** Installs one if there is none. Branded Chrome is no use here: it ignores --load-extension. */
export function findChromium(): string {
  const found = process.env.RETRACE_CHROMIUM ?? installed();
  if (found) return found;
  if (!installSystemPackage("chromium")) {
    say("Downloading Playwright's Chromium");
    run("playwright-core", ["install", "--no-shell", "chromium"]);
  }
  return installed() ?? chromium.executablePath();
}
