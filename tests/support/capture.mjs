// Waiting for captures, and showing that one did not happen.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { until } from "./browser.mjs";
import { STRICT_CSP } from "./chat-mock.mjs";

export function textOf(item) {
  return item?.turns?.map((turn) => turn.text).join("\n") ?? item?.text ?? "";
}

/** Waits until the stored item holds `wanted`, a phrase or a condition, and returns it. */
export async function captured(retrace, url, wanted = (item) => textOf(item) !== "") {
  const holds = typeof wanted === "string" ? (item) => textOf(item).includes(wanted) : wanted;
  let item;
  const probe = async () => {
    item = await retrace.request("get", { url });
    return item && holds(item);
  };
  await until(probe, "a capture", 30_000).catch(() =>
    assert.fail(`${url} never had ${wanted}: ${JSON.stringify(item)?.slice(0, 3000)}`),
  );
  return item;
}

export async function assertNowhere(retrace, word) {
  const { hits } = await retrace.request("search", { query: `"${word}"`, mode: "words" });
  assert.deepEqual(
    hits.map((hit) => hit.url),
    [],
    `"${word}" was stored`,
  );
}

/** Adds a paragraph to the page. */
export function append(page, text) {
  return page.evaluate((words) => {
    document.body.append(Object.assign(document.createElement("p"), { textContent: words }));
  }, text);
}

/** Runs `steps` with capture paused, and gives their result. */
export async function duringPause(retrace, steps) {
  const pauseUntil = (pausedUntil) => retrace.request("configure", { settings: { pausedUntil } });
  await pauseUntil(Date.now() + 3_600_000);
  try {
    return await steps();
  } finally {
    await pauseUntil(null);
  }
}

export async function tabIdOf(retrace, page) {
  await page.bringToFront();
  const [tab] = await retrace.control.evaluate(() =>
    chrome.tabs.query({ active: true, lastFocusedWindow: true }),
  );
  return tab.id;
}

/** Sends a message from where our content scripts run, in each frame, the top one first. */
export async function asContentScript(retrace, page, message) {
  const target = { tabId: await tabIdOf(retrace, page), allFrames: true };
  const results = await retrace.control.evaluate(
    (injection) =>
      chrome.scripting.executeScript({
        ...injection,
        func: (sent) => chrome.runtime.sendMessage(sent),
      }),
    { target, args: [message] },
  );
  return results.sort((a, b) => a.frameId - b.frameId).map(({ result }) => result);
}

/** The steps that most capture tests are made of. */
export function browsing(retrace) {
  /** Opens a tab that closes with the test `t`, serving `html` there if it is given. */
  async function visit(t, url, html) {
    if (html) retrace.sites.serve(url, html, STRICT_CSP);
    const page = await retrace.open(url);
    t.after(() => page.close());
    return page;
  }

  /** A page opened later has been captured, so one opened before it has had its chance. */
  async function afterAnotherCapture(t) {
    const url = `https://later.test/${randomUUID()}`;
    await visit(t, url, "<p>A later page</p>");
    await captured(retrace, url);
  }

  return {
    visit,
    afterAnotherCapture,
    configure: (settings) => retrace.request("configure", { settings }),
    get: (url) => retrace.request("get", { url }),
    inHistory: async (url) =>
      (await retrace.control.evaluate((at) => chrome.history.getVisits({ url: at }), url)).length >
      0,
  };
}

/** Opens the popup as it would open over `page`. */
export async function popupOver(retrace, t, page) {
  const popup = await retrace.context.newPage();
  t.after(() => popup.close());
  await popup.setViewportSize({ width: 400, height: 600 });
  await page.bringToFront();
  await popup.goto(retrace.url("popup.html"));
  const strip = popup.getByRole("region", { name: "This page" });
  await strip.waitFor();
  return {
    popup,
    strip,
    says: (text) => strip.getByRole("status").getByText(text).waitFor(),
    async choose(name, menu = "More for this page") {
      await strip.getByRole("button", { name: menu }).click();
      await popup.getByRole("menuitem", { name }).click();
    },
  };
}
