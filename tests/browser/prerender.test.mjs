// Playwright's way of attaching to tabs turns prerendering off, so this drives with Puppeteer.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findChromium } from "../../scripts/support/chromium.ts";
import { extensionDir } from "../../scripts/support/paths.ts";
import { startSites } from "../../scripts/support/sites.ts";
import { until } from "../support/browser.mjs";
import { captured } from "../support/capture.mjs";

const PRELOADING_ON = { net: { network_prediction_options: 0 } };

async function launchWithPreloading(t, sites) {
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
  t.after(async () => {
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
  return { request };
}

test("a prerendered page is captured only when the user opens it", async (t) => {
  const sites = await startSites();
  t.after(() => sites.close());
  const rules = JSON.stringify({ prerender: [{ urls: ["/next"] }] });
  const [start, next, ready] = ["", "next", "ready"].map((path) => `https://ahead.test/${path}`);
  sites.serve(
    start,
    `<p>Start</p><a href="/next">Next</a><script type="speculationrules">${rules}</script>`,
  );
  sites.serve(
    next,
    '<p>A prerendered plover</p><script>document.prerendering && fetch("/ready")</script>',
  );
  const browser = await launchWithPreloading(t, sites);
  const retrace = await turnPagesOn(browser);

  const page = await browser.newPage();
  await page.goto(start);
  await until(() => sites.requests.some(({ url }) => url === ready), "the prerender");
  await page.evaluate(() => document.body.append("Still here"));
  await captured(retrace, start, "Still here");
  assert.equal(await retrace.request("get", { url: next }), null);

  await page.evaluate(() => document.querySelector("a").click());
  await captured(retrace, next, "plover");
  assert.equal(sites.requests.filter(({ url }) => url === next).length, 1);
});
