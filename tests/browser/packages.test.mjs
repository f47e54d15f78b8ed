// The store archives, unzipped outside the checkout, in the browsers that they are for.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import { unwrap } from "../../extension/shared/messages.ts";
import { writeArchives } from "../../scripts/package/archives.ts";
import { findFirefox, launchFirefox } from "../../scripts/support/firefox.ts";
import { root } from "../../scripts/support/paths.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { startSites } from "../../scripts/support/sites.ts";
import { until } from "../support/browser.mjs";
import { captured } from "../support/capture.mjs";
import { serveChat } from "../support/chat-mock.mjs";
import { searchOverlay } from "../support/overlay.mjs";

const scratch = mkdtempSync(join(tmpdir(), "retrace-packages-"));
after(() => rmSync(scratch, { recursive: true }));
const archives = writeArchives(scratch);

const PAGE = {
  url: "https://garden.example/roses",
  html: `<!doctype html><title>Pruning roses</title><article><p>Cut each stem just above an outward
    bud in late winter, and the bush will carry far more blooms by June.</p></article>`,
  description: "trimming flowers in a garden",
};
const CHAT = {
  layout: "claude",
  id: "packaged",
  title: "Flat tyre",
  turns: ["My bike has a puncture", "<p>Take off the wheel and patch the inner tube.</p>"],
  description: "repairing bicycles",
};

function unzipped(browser) {
  const folder = join(scratch, browser);
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(archives[browser])))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}

/** Reads the page and then the chat in one tab, and gives the chat's address. */
async function readBoth(retrace, tab) {
  retrace.sites.serve(PAGE.url, PAGE.html);
  await tab.goto(PAGE.url);
  await captured(retrace, PAGE.url, "outward");
  const chatUrl = serveChat(retrace.sites, CHAT);
  await tab.goto(chatUrl);
  await captured(retrace, chatUrl, "inner tube");
  await until(async () => (await retrace.request("status")).pending === 0, "embedding", 120_000);
  return chatUrl;
}

test("the Chrome package finds a page and a chat by description, and has its notices", async (t) => {
  const extension = unzipped("chrome");
  const read = (name) => readFileSync(join(extension, name), "utf8");
  assert.equal(JSON.parse(read("manifest.json")).key, undefined);
  for (const name of ["preact", "pdfjs-dist", "serde", "wasm-bindgen"]) {
    assert.match(read("THIRD-PARTY-LICENSES.txt"), new RegExp(`^${name} \\d`, "m"));
  }
  assert.match(read("models/LICENSE.txt"), /Apache License/);
  assert.match(read("PRIVACY.md"), /^# Privacy/);

  const retrace = await Retrace.launch({ extension });
  t.after(() => retrace.close());
  await retrace.onboard({ pages: true, chats: true });
  const tab = await retrace.context.newPage();
  const chatUrl = await readBoth(retrace, tab);
  assert.equal((await searchOverlay(tab, PAGE.description))[0].url, PAGE.url);
  assert.equal((await searchOverlay(tab, CHAT.description))[0].url, chatUrl);
});

test("web-ext lint finds no error in the Firefox package", () => {
  const webExt = join(root, "node_modules/web-ext/bin/web-ext.js");
  const options = ["--source-dir", unzipped("firefox"), "--output=json", "--no-config-discovery"];
  const { status, stdout } = spawnSync(process.execPath, [webExt, "lint", ...options], {
    encoding: "utf8",
    env: { ...process.env, NO_UPDATE_NOTIFIER: "1" },
  });
  assert.deepEqual(JSON.parse(stdout).errors, []);
  assert.equal(status, 0);
});

async function press({ keyboard }, modifier, key) {
  await keyboard.down(modifier);
  await keyboard.press(key);
  await keyboard.up(modifier);
}

const firefoxPath = findFirefox();
const skip = !firefoxPath && "needs Firefox: install it, or set RETRACE_FIREFOX";

test("the Firefox package captures a page and a chat, and finds both", { skip }, async (t) => {
  const sites = await startSites();
  t.after(() => sites.close());
  const firefox = await launchFirefox(firefoxPath, sites);
  t.after(() => firefox.close());
  await firefox.installExtension(unzipped("firefox"));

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
  await app.locator(".welcome-start").click();
  await app.waitForSelector("input[type=search]");

  const tab = await firefox.newPage();
  const chatUrl = await readBoth({ sites, request }, tab);
  await tab.focus("[role=textbox]");
  await press(tab, process.platform === "darwin" ? "Meta" : "Control", "k");
  await tab.keyboard.type(PAGE.description);
  const overlay = await until(() => tab.frames()[1], "the overlay");
  const bestHit = () => document.querySelector(".search-box:not([data-busy]) ~ * .row")?.href;
  await until(async () => (await overlay.evaluate(bestHit)) === PAGE.url, "the page's hit");
  await press(tab, "Alt", "Enter");
  await until(() => tab.$eval("[role=textbox]", (box) => box.textContent.includes("outward bud")));

  await app.evaluate(() => chrome.tabs.create({ url: "/popup.html" }));
  await (await pageAt("/popup.html")).locator('[aria-label="Open the side panel"]').click();
  // The driver does not see the sidebar, but our other pages do.
  const bestInSidebar = (query) => {
    const sidebar = chrome.extension.getViews({ type: "sidebar" })[0]?.document;
    const box = sidebar?.querySelector("input[type=search]");
    if (box?.value === "") Object.assign(box, { value: query }).dispatchEvent(new Event("input"));
    return sidebar?.querySelector(".hit-list .row")?.href;
  };
  await until(async () => (await app.evaluate(bestInSidebar, CHAT.description)) === chatUrl);
});
