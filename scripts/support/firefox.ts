// Drives the Firefox package in headless Firefox, with every host resolved to the local sites.

import { existsSync } from "node:fs";
import { type Browser, launch } from "puppeteer-core";
import { installSystemPackage, which } from "./run.ts";
import type { Sites } from "./sites.ts";

const MAC_FIREFOX = "/Applications/Firefox.app/Contents/MacOS/firefox";

function installed(): string | undefined {
  return which("firefox-esr", "firefox") ?? (existsSync(MAC_FIREFOX) ? MAC_FIREFOX : undefined);
}

/** Installs one if there is none and that needs no password. */
export function findFirefox(): string | undefined {
  const found = process.env.RETRACE_FIREFOX ?? installed();
  return found ?? (installSystemPackage("firefox-esr") ? installed() : undefined);
}

export function launchFirefox(
  executablePath: string,
  { ports }: Sites,
  downloads: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Browser> {
  return launch({
    browser: "firefox",
    executablePath,
    env,
    acceptInsecureCerts: true,
    timeout: 120_000,
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "network.proxy.type": 0,
      "network.dns.forceResolve": "127.0.0.1",
      "network.socket.forcePort": `443=${ports.secure};80=${ports.plain}`,
      // A headless browser cannot show the prompt, and so grants what a click asks for.
      "extensions.webextOptionalPermissionPrompts": false,
    },
  });
}
