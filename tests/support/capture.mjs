// Waiting for captures, and showing that one did not happen.

import assert from "node:assert/strict";
import { until } from "./browser.mjs";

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
  await until(probe, "a capture", 25_000).catch(() =>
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
