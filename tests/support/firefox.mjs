// Retrace in Firefox.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unwrap } from "../../extension/shared/messages.ts";
import { firefoxManifest } from "../../scripts/package/manifests.ts";
import { findFirefox, launchFirefox } from "../../scripts/support/firefox.ts";
import { extensionDir } from "../../scripts/support/paths.ts";
import { startSites } from "../../scripts/support/sites.ts";
import { until } from "../../scripts/support/until.ts";

const firefoxPath = findFirefox();
export const noFirefox = !firefoxPath && "needs Firefox: install it, or set RETRACE_FIREFOX";

/** Copies the built extension to `folder` with Firefox's manifest, and gives the folder. */
export function copyForFirefox(folder) {
  cpSync(extensionDir, folder, { recursive: true });
  const path = join(folder, "manifest.json");
  writeFileSync(path, JSON.stringify(firefoxManifest(JSON.parse(readFileSync(path)))));
  return folder;
}

/** By keyboard: this driver's click lands on a point, and misses a control that has just moved. */
export async function activate(page, selector) {
  const control = await page
    .locator(selector)
    .filter((element) => !element.disabled)
    .waitHandle();
  await control.press("Enter");
}

/** Installs the folder `extension` and presses Start. */
export async function startInFirefox(t, extension, downloads, env) {
  mkdirSync(downloads, { recursive: true });
  const sites = await startSites();
  t.after(() => sites.close());
  const firefox = await launchFirefox(firefoxPath, sites, downloads, env);
  t.after(() => firefox.close());
  const id = await firefox.installExtension(extension);

  /** The driver reports no address for an extension's page, so each is asked for its own. */
  const pageAt = (path) =>
    until(async () => {
      for (const page of await firefox.pages()) {
        const address = await page.evaluate(() => location.href).catch(() => "");
        if (address.includes(path)) return page;
      }
    }, path);
  const app = await pageAt("/app.html");
  const request = async (type, fields) =>
    unwrap(await app.evaluate((sent) => chrome.runtime.sendMessage(sent), { ...fields, type }));
  await activate(app, ".welcome-start");
  await until(() => app.evaluate(() => document.activeElement.type === "search"), "the search box");
  return { sites, firefox, id, pageAt, app, request };
}
