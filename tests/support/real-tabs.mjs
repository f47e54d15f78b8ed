// Playwright turns prerendering off and reports every tab as visible, so this drives with Puppeteer.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import puppeteer from "puppeteer-core";
import { findChromium } from "../../scripts/support/chromium.ts";
import { extensionDir } from "../../scripts/support/paths.ts";
import { startSites } from "../../scripts/support/sites.ts";

const PRELOADING_ON = { net: { network_prediction_options: 0 } };

async function launchWithPreloading(sites) {
  const profile = mkdtempSync(join(tmpdir(), "retrace-"));
  mkdirSync(join(profile, "Default"));
  writeFileSync(join(profile, "Default/Preferences"), JSON.stringify(PRELOADING_ON));
  const browser = await puppeteer.launch({
    executablePath: findChromium(),
    userDataDir: profile,
    enableExtensions: true,
    args: [
      `--load-extension=${extensionDir}`,
      `--host-resolver-rules=${sites.resolverRules}`,
      ...["--ignore-certificate-errors", "--no-proxy-server", "--no-sandbox", "--disable-gpu"],
    ],
  });
  after(async () => {
    await browser.close();
    rmSync(profile, { recursive: true, maxRetries: 5 });
  });
  return browser;
}

async function turnPagesOn(browser) {
  const worker = await browser.waitForTarget((target) =>
    target.url().endsWith("service-worker.js"),
  );
  const id = new URL(worker.url()).host;
  const control = await browser.newPage();
  const origins = ["http://*/*", "https://*/*"];
  await control.goto("chrome://extensions");
  for (const origin of origins) {
    await control.evaluate(
      (...args) => chrome.developerPrivate.addHostPermission(...args),
      id,
      origin,
    );
  }
  await control.goto(`chrome-extension://${id}/manifest.json`);
  await control.evaluate((asked) => chrome.permissions.request(asked), { origins });
  const request = async (type, fields) =>
    (await control.evaluate((sent) => chrome.runtime.sendMessage(sent), { type, ...fields })).value;
  await request("configure", { settings: { pages: true, embeddingPaused: true } });
  return { request, control };
}

/** One browser for a whole test file, capturing pages. */
export async function launchWithRealTabs() {
  const sites = await startSites();
  after(() => sites.close());
  const browser = await launchWithPreloading(sites);
  return { browser, sites, retrace: await turnPagesOn(browser) };
}
