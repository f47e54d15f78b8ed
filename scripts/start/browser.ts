// Opens an ordinary browser, with no debugger attached, on a lasting profile with Retrace loaded.

import { spawn } from "node:child_process";
import { lstatSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { findChromium } from "../support/chromium.ts";
import { sha256Of } from "../support/download.ts";
import { extensionDir, profileDir } from "../support/paths.ts";
import { dropCachedServiceWorker } from "../support/retrace.ts";
import { say } from "../support/run.ts";
import { until } from "../support/until.ts";

const LOAD_MS = 20_000;

/** To load it by hand, which works in Chrome, Edge and Brave too. */
export const LOAD_UNPACKED_STEPS: string = `  1. Open chrome://extensions and turn on "Developer mode".
  2. Press "Load unpacked" and choose ${extensionDir}`;

/** Chromium derives the id from the manifest's key. */
function extensionId(): string {
  const { key } = JSON.parse(readFileSync(join(extensionDir, "manifest.json"), "utf8"));
  const digits = [...sha256Of(Buffer.from(key, "base64")).slice(0, 32)];
  return digits.map((digit) => "abcdefghijklmnop"[Number.parseInt(digit, 16)]).join("");
}

/** The browser rewrites this log when the extension opens its settings, as it does at each start. */
function lastLoadedAt(): number {
  const log = join(profileDir, "Default/Local Extension Settings", extensionId(), "LOG");
  return statSync(log, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

export async function openBrowser(): Promise<void> {
  const mayBeRunning = lstatSync(join(profileDir, "SingletonLock"), { throwIfNoEntry: false });
  if (!mayBeRunning) dropCachedServiceWorker(profileDir);
  const before = lastLoadedAt();
  const flags = [
    `--user-data-dir=${profileDir}`,
    `--load-extension=${extensionDir}`,
    "--no-first-run",
    "--no-default-browser-check",
    // Chromium does not start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const browser = spawn(findChromium(), flags, { stdio: "ignore" });
  say(`Opening the browser. Its profile, and so your archive, is in ${profileDir}`);
  const loaded = (): boolean => lastLoadedAt() > before;
  await until(() => loaded() || browser.exitCode !== null, "Retrace", LOAD_MS).catch(() => {});
  if (loaded()) say("Retrace is loaded. Pin it from the toolbar's puzzle icon.");
  else if (browser.exitCode === 0)
    say("That profile was open already. Close it to load this build.");
  else say(`This browser did not load Retrace. To load it by hand:\n${LOAD_UNPACKED_STEPS}`);
}
