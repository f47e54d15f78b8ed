// Pages that load before the user sees them: prerendered ones, and background tabs.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { until } from "../support/browser.mjs";
import { append, assertNowhere, captured, duringPause } from "../support/capture.mjs";
import { launchWithRealTabs } from "../support/real-tabs.mjs";

const { browser, sites, retrace } = await launchWithRealTabs();

async function openInBackground(url, html) {
  sites.serve(url, html);
  await retrace.control.evaluate((at) => chrome.tabs.create({ url: at, active: false }), url);
  const page = await (await browser.waitForTarget((target) => target.url() === url)).page();
  await until(() => page.evaluate(() => document.body && document.readyState === "complete"));
  assert.ok(await page.evaluate(() => document.hidden));
  return page;
}

/** Leaving a tab sends what it showed, and that is judged before a page opened later. */
async function afterShowing(page) {
  await page.bringToFront();
  await until(() => page.evaluate(() => !document.hidden));
  const later = await openInBackground(`https://later.test/${randomUUID()}`, "<p>Later</p>");
  await later.bringToFront();
  await captured(retrace, later.url());
}

test("a prerendered page is captured only when the user opens it", async () => {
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

test("a background tab opened during a pause stays out when it is shown afterwards", async () => {
  const url = "https://behind.test/paused";
  const page = await duringPause(retrace, () => openInBackground(url, "<p>A hidden bittern</p>"));
  await afterShowing(page);
  assert.equal(await retrace.request("get", { url }), null);
  await page.bringToFront();
  await page.reload();
  await captured(retrace, url, "bittern");
});

test("a hidden tab knows which of its text came during a pause, even once redrawn", async () => {
  const url = "https://behind.test/filling";
  const page = await openInBackground(url, "<p>Loaded first</p>");
  await append(page, "Came before");
  await duringPause(retrace, () => append(page, "A paused corncrake"));
  await append(page, "Came after");
  await page.evaluate(() => {
    document.body.innerHTML += "";
  });
  await page.bringToFront();
  const { text } = await captured(retrace, url, "Came after");
  assert.equal(text, "Loaded first\n\nCame before\n\nCame after");
  await assertNowhere(retrace, "corncrake");
});

test("text is sent when its tab goes behind another", async () => {
  const url = "https://behind.test/glanced";
  const page = await openInBackground(url, "<p>A glimpsed garganey</p>");
  await afterShowing(page);
  await captured(retrace, url, "garganey");
});
