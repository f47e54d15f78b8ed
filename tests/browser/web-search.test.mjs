// The archive's hits beside the results of our mock search engine, and what that page can see.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SEARCH_ENGINES, webSearchIn } from "../../extension/shared/web-search.ts";
import { launch, until } from "../support/browser.mjs";
import { asContentScript } from "../support/capture.mjs";
import { allowInIncognito } from "../support/incognito.mjs";
import { audit, becomes, openedBy } from "../support/library.mjs";
import { DAY_OF_RESEARCH, HULLS, ROLL } from "../support/sittings.mjs";

const ENGINE = "https://duckduckgo.com/";
const RESULTS = `<!doctype html><title>Results</title><input aria-label="Search">
  <script>overheard = []; addEventListener("message", ({ data }) => overheard.push(data), true)</script>`;

const retrace = await launch();
await retrace.onboard();
await retrace.request("configure", { settings: { embeddingPaused: true } });
await retrace.request("add", { items: DAY_OF_RESEARCH });
retrace.sites.serve(ENGINE, RESULTS);
for (const { url } of DAY_OF_RESEARCH) retrace.sites.serve(url, "<title>A page</title>");

async function open(t, address) {
  const page = await retrace.open(address);
  t.after(() => page.close());
  return page;
}

const frameOf = (page) =>
  until(() => page.frames().findLast((frame) => frame.url().endsWith("/beside.html")), "the frame");
const hitsIn = (frame) => frame.locator(".beside-hit bdi").allTextContents();
const scripts = () =>
  retrace.control.evaluate(() => chrome.scripting.getRegisteredContentScripts({ ids: ["beside"] }));

test("only a page of results has a query", () => {
  const cases = {
    "https://www.google.co.uk/search?hl=en&q=sea+kayak": "sea kayak",
    "https://search.yahoo.com/search;_ylt=a?p=%C3%A9t%C3%A9": "été",
    "https://www.google.com/maps?q=kayak": null,
    "https://www.bing.com/search?q=+": null,
    "https://www.google.com.example/search?q=kayak": null,
    "http://duckduckgo.com/?q=kayak": null,
  };
  for (const [address, query] of Object.entries(cases)) assert.equal(webSearchIn(address), query);
});

test("it is off until it is turned on, which needs the engines' sites", async (t) => {
  assert.deepEqual(await scripts(), []);
  const refused = await retrace.send({ type: "configure", settings: { besideWebSearch: true } });
  assert.equal(refused.error.code, "forbidden");
  const page = await open(t, `${ENGINE}?q=kayak`);
  const fetched = (url) =>
    fetch(url).then(
      () => true,
      () => false,
    );
  assert.equal(await page.evaluate(fetched, retrace.url("beside.html")), false);

  await retrace.approveHosts(SEARCH_ENGINES.origins);
  const settings = await open(t, "app.html#settings/sources");
  await settings.getByRole("switch", { name: /beside web results/ }).press("Space");
  await becomes(async () => (await scripts()).length, 1);
  await audit(settings, "the web search setting");
});

test("hits stand beside the results, follow the next search, and open by pointer and keys", async (t) => {
  const page = await open(t, `${ENGINE}?q=kayak`);
  let frame = await frameOf(page);
  await becomes(async () => (await hitsIn(frame)).length, 3);
  await audit(page, "hits beside a web search", frame);
  const clicked = await openedBy(retrace, () => frame.getByText(ROLL.title).click());
  assert.ok(clicked.startsWith(ROLL.url), clicked);

  await page.evaluate(() => history.pushState(null, "", "?q=crosswind"));
  await until(() => frame.isDetached(), "the next search");
  frame = await frameOf(page);
  await becomes(() => hitsIn(frame), [HULLS.title]);
  await page.getByLabel("Search").press("Tab");
  await page.keyboard.press("Tab");
  await until(() => frame.evaluate(() => document.activeElement.role === "listbox"), "the focus");
  const entered = await openedBy(retrace, () => page.keyboard.press("Enter"));
  assert.ok(entered.startsWith(HULLS.url), entered);
});

test("the page sees the same with hits as without", async (t) => {
  async function seenFor(query, shown) {
    const page = await open(t, `${ENGINE}?q=${query}`);
    const frame = await frameOf(page);
    await frame.getByText(shown).waitFor();
    const seen = await page.evaluate(() => {
      const layer = document.querySelector("retrace-layer");
      let covered = 0;
      for (let x = 0; x < innerWidth; x += 8) {
        for (let y = 0; y < innerHeight; y += 8)
          covered += document.elementFromPoint(x, y) === layer;
      }
      return {
        covered,
        markup: document.documentElement.outerHTML,
        found: window.find("roll", false, false, true, false, true),
        frames: window.length,
        shadow: layer.shadowRoot,
        loads: performance.getEntriesByType("resource").length,
        overheard,
      };
    });
    await openedBy(retrace, () => frame.locator("main").click({ position: { x: 100, y: 190 } }));
    await audit(page, `beside a search for ${query}`, frame);
    return seen;
  }
  const withHits = await seenFor("kayak", ROLL.title);
  assert.deepEqual(await seenFor("zither", "Nothing on this"), withHits);
  assert.ok(withHits.covered > 1000);
  assert.deepEqual([withHits.found, withHits.frames, withHits.overheard], [false, 0, []]);
});

test("a frame that the page embeds itself stays blank, whatever query it gives", async (t) => {
  const page = await open(t, `${ENGINE}?q=zither`);
  const real = await frameOf(page);
  const address = await retrace.control.evaluate(() => chrome.runtime.getURL("beside.html"));
  const handle = await page.evaluateHandle(async (src) => {
    const frame = Object.assign(document.createElement("iframe"), { src });
    document.body.append(frame);
    await new Promise((loaded) => frame.addEventListener("load", loaded));
    return frame;
  }, `${address}?q=kayak`);
  const own = await handle.contentFrame();
  const send = (frame, message) => frame.evaluate((it) => chrome.runtime.sendMessage(it), message);
  for (const message of [
    { type: "claimOverlay", secret: crypto.randomUUID() },
    { type: "search", query: "kayak" },
    { type: "webSearchQuery" },
  ]) {
    assert.equal((await send(own, message)).error?.code, "forbidden", message.type);
  }
  assert.equal(await own.locator("body").innerText(), "");
  await real.getByText("Nothing on this").waitFor();
});

test("turning it off clears the open tabs", async (t) => {
  const page = await open(t, `${ENGINE}?q=kayak`);
  await frameOf(page);
  await retrace.request("configure", { settings: { besideWebSearch: false } });
  await page.locator("retrace-layer").waitFor({ state: "detached" });
  assert.deepEqual(await scripts(), []);
  assert.equal((await asContentScript(retrace, page, { type: "webSearchQuery" }))[0].value, null);
  await retrace.request("configure", { settings: { besideWebSearch: true } });
});

test("an incognito tab gets nothing, even when Retrace is allowed there", async (t) => {
  await allowInIncognito(retrace);
  await becomes(async () => (await scripts()).length, 1);

  const url = `${ENGINE}?q=kayak`;
  const { tabs } = await retrace.control.evaluate(
    (at) => chrome.windows.create({ url: at, incognito: true }),
    url,
  );
  const tabId = tabs[0].id;
  await until(() =>
    retrace.control.evaluate(async (id) => (await chrome.tabs.get(id)).title === "Results", tabId),
  );
  await frameOf(await open(t, url));
  const [{ result }] = await retrace.control.evaluate(
    (target) => {
      const func = async () => [
        (await chrome.runtime.sendMessage({ type: "webSearchQuery" })).value,
        document.querySelectorAll("retrace-layer").length,
      ];
      return chrome.scripting.executeScript({ target, func });
    },
    { tabId },
  );
  assert.deepEqual(result, [null, 0]);
});
