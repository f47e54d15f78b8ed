// The store archives, unzipped outside the checkout, in the browsers that they are for.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import { writeArchives } from "../../scripts/package/archives.ts";
import { root } from "../../scripts/support/paths.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { DAY, pages } from "../support/backups.mjs";
import { until } from "../support/browser.mjs";
import { captured } from "../support/capture.mjs";
import { EDITORS, serveEditor } from "../support/chat-editors.mjs";
import { serveChat } from "../support/chat-mock.mjs";
import { activate, noFirefox, startInFirefox } from "../support/firefox.mjs";
import { becomes } from "../support/library.mjs";
import { searchOverlay } from "../support/overlay.mjs";
import { groupedTabs, HULLS, ROLL } from "../support/sittings.mjs";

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
  assert.ok(statSync(archives[browser]).size < 120e6, "the zip must stay under 120 MB");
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
  assert.match(read("PRIVACY.md"), /^# Privacy.*including\s+the\s+Limited\s+Use\s+requirements/s);
  const [, pdfVersion] = read("pdf/reader.js").match(/apiVersion: ?"([\d.]+)"/);
  const sinceAdvisory = pdfVersion.localeCompare("6.2.108", "en", { numeric: true }) >= 0;
  assert.ok(sinceAdvisory, `pdf.js ${pdfVersion} has a security advisory`);

  const retrace = await Retrace.launch({ extension });
  t.after(() => retrace.close());
  await retrace.onboard({ pages: true, chats: true });
  const tab = await retrace.context.newPage();
  const chatUrl = await readBoth(retrace, tab);
  assert.equal((await searchOverlay(tab, PAGE.description))[0].url, PAGE.url);
  assert.equal((await searchOverlay(tab, CHAT.description))[0].url, chatUrl);
});

test("Mozilla's add-on linter finds no error in the Firefox package", () => {
  const linter = join(root, "node_modules/addons-linter/bin/addons-linter");
  const options = ["--output=json", unzipped("firefox")];
  const { status, stdout } = spawnSync(process.execPath, [linter, ...options], {
    encoding: "utf8",
  });
  assert.deepEqual(JSON.parse(stdout).errors, []);
  assert.equal(status, 0);
});

async function press({ keyboard }, modifier, key) {
  await keyboard.down(modifier);
  await keyboard.press(key);
  await keyboard.up(modifier);
}

async function bestInOverlay(tab, query, url) {
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  const overlay = await until(async () => {
    await tab.keyboard.press(modifier);
    return tab.frames()[1];
  }, "the overlay's key to be known");
  await press(tab, modifier, "k");
  await tab.keyboard.type(query);
  const bestHit = () => document.querySelector(".search-box:not([data-busy]) ~ * .row")?.href;
  await until(async () => (await overlay.evaluate(bestHit)) === url, "the page's hit");
}

const skip = noFirefox;
const downloads = join(scratch, "Downloads");

test("the Firefox package captures a page and a chat, and finds both", { skip }, async (t) => {
  const { sites, firefox, pageAt, app, request } = await startInFirefox(
    t,
    unzipped("firefox"),
    downloads,
  );
  const tab = await firefox.newPage();
  const chatUrl = await readBoth({ sites, request }, tab);
  await tab.focus("[role=textbox]");
  await bestInOverlay(tab, PAGE.description, PAGE.url);
  await press(tab, "Alt", "Enter");
  await until(() => tab.$eval("[role=textbox]", (box) => box.textContent.includes("outward bud")));

  await app.evaluate(() => chrome.tabs.create({ url: "/popup.html" }));
  await activate(await pageAt("/popup.html"), '[aria-label="Open the side panel"]');
  // The driver does not see the sidebar, but our other pages do.
  const bestInSidebar = (query) => {
    const sidebar = chrome.extension.getViews({ type: "sidebar" })[0]?.document;
    const box = sidebar?.querySelector("input[type=search]");
    if (box?.value === "") Object.assign(box, { value: query }).dispatchEvent(new Event("input"));
    return sidebar?.querySelector(".hit-list .row")?.href;
  };
  await until(async () => (await app.evaluate(bestInSidebar, CHAT.description)) === chatUrl);
});

test("in Firefox the overlay writes in each editor, line by line", { skip }, async (t) => {
  const { sites, firefox, request } = await startInFirefox(t, unzipped("firefox"), downloads);
  await request("configure", { settings: { embeddingPaused: true } });
  const text = "```\nif a < b:\n\n    wren()\n```";
  await request("add", { items: [{ url: PAGE.url, title: "Wren", text }] });
  const { markdown } = await request("context", { query: "wren" });
  for (const name of Object.keys(EDITORS)) {
    const tab = await firefox.newPage();
    await tab.goto(serveEditor(sites, name));
    await tab.locator("[role=textbox], textarea").click();
    await tab.keyboard.type("Given:");
    await bestInOverlay(tab, "wren", PAGE.url);
    await press(tab, "Alt", "Enter");
    const draft = () => tab.evaluate(() => globalThis.draft());
    await becomes(draft, `Given:\n\n${markdown}\n\n`);
    await tab.keyboard.type("Why?");
    await becomes(draft, `Given:\n\n${markdown}\n\nWhy?`);
    await tab.close();
  }
});

test("Firefox reopens a sitting as a named group, and shows hits beside a search", {
  skip,
}, async (t) => {
  const { sites, firefox, app, request } = await startInFirefox(t, unzipped("firefox"), downloads);
  await request("configure", { settings: { embeddingPaused: true } });
  await request("add", { items: [HULLS, ROLL] });
  await activate(app, '.arrivals a[href="#search"]');
  await app.locator("button::-p-text(Reopen all)").click();
  const name = async () => (await chrome.tabGroups?.query({}))?.[0]?.title;
  await until(async () => (await app.evaluate(name)) === "Kayak", "the group's name");
  assert.equal((await app.evaluate(groupedTabs))[0].length, 2);

  await request("configure", { settings: { besideWebSearch: true } });
  sites.serve("https://duckduckgo.com/", "<title>Results</title>");
  const tab = await firefox.newPage();
  await tab.goto("https://duckduckgo.com/?q=crosswind");
  const frame = await until(() => tab.frames()[1], "the frame");
  const shown = () => frame.evaluate(() => document.body.textContent).catch(() => "");
  await until(async () => (await shown()).includes(HULLS.title), "the hit");
});

test("Firefox backs up into Downloads, rotates, and leaves the files behind", {
  skip,
}, async (t) => {
  const { firefox, id, app, request } = await startInFirefox(t, unzipped("firefox"), downloads);
  const folder = join(downloads, "Retrace backups");
  const files = () => readdirSync(folder).sort();
  const itemsIn = (name) => JSON.parse(readFileSync(join(folder, name))).items.length;
  const shown = () => app.evaluate(() => document.body.textContent);
  await request("configure", { settings: { embeddingPaused: true } });
  await request("add", { items: pages(30) });
  await activate(app, "a::-p-text(Set up backups)");
  await activate(app, "button::-p-text(Turn on backups)");
  await until(async () => (await shown()).includes("Last good backup"));
  assert.deepEqual(files().map(itemsIn), [30]);

  await request("backUpNow");
  await request("backUpNow");
  const [first, , good] = files();
  writeFileSync(join(folder, "mine.json"), "{}");
  await request("eraseEverything");
  await request("add", { items: pages(1, "heron") });
  for (let backup = 0; backup < 5; backup++) {
    // As a restart does, this makes Firefox forget what it has downloaded.
    await app.evaluate(() => chrome.downloads.erase({}));
    await request("backUpNow");
  }
  assert.deepEqual(files().slice(0, 3), ["mine.json", first, good]);
  assert.deepEqual(files().slice(1).map(itemsIn), [30, 30, 1, 1, 1, 1]);

  await app.evaluate(() => chrome.permissions.remove({ permissions: ["downloads"] }));
  await activate(app, "button::-p-text(Allow access)");
  await until(async () => !(await shown()).includes("Backups have stopped"));

  await request("add", { items: pages(2, "heron") });
  await firefox.newPage();
  await app.evaluate(async (day) => {
    const { backupState } = await chrome.storage.local.get("backupState");
    const lastGoodAt = backupState.lastGoodAt - day;
    await chrome.storage.local.set({ backupState: { ...backupState, lastGoodAt } });
    await chrome.alarms.create("backup", { when: Date.now() + 2000 });
  }, DAY);
  await app.close();
  const isWritten = async () => files().at(-1).endsWith(".json") && itemsIn(files().at(-1)) === 2;
  await until(() => isWritten().catch(() => false), "a backup with no tab open");

  await firefox.uninstallExtension(id);
  assert.deepEqual([good, files().at(-1)].map(itemsIn), [30, 2]);
});
