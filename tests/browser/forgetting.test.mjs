// Forgetting and pausing, where they meet the history, tags and a failing disk.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { browsing, captured, popupOver } from "../support/capture.mjs";

const retrace = await launch();
await retrace.onboard({ pages: true, history: true });
const { visit, get, inHistory } = browsing(retrace);

test("an entry whose address holds a credential is deleted too, and its neighbour is not", async (t) => {
  const urls = [1, 2].map((page) => `https://files.test/doc?page=${page}&access_token=hunter2`);
  for (const url of urls) {
    await visit(t, url, "<title>A document</title><p>Herons wait in the shallows.</p>");
    await captured(retrace, url);
    await until(() => inHistory(url));
  }
  const { id } = await get(urls[0]);
  await retrace.request("forgetItems", { ids: [id], browserHistory: true });
  assert.deepEqual(await Promise.all(urls.map(inHistory)), [false, true]);
});

test("a forgotten page cannot be tagged back into the archive", async (t) => {
  const page = await visit(t, "https://gone.test/", "<title>Gone</title><p>A marmot.</p>");
  await captured(retrace, page.url());
  await retrace.request("forget", { url: page.url() });
  const { popup, strip, says } = await popupOver(retrace, t, page);
  await says("You forgot this");
  await strip.getByRole("button", { name: "More for this page" }).click();
  await popup.getByRole("menuitem", { name: "Save now" }).waitFor();
  assert.equal(await popup.getByRole("menuitem", { name: "Tag this page" }).count(), 0);
});

test("a pause holds though the settings cannot be written", async () => {
  const [worker] = retrace.context.serviceWorkers();
  await worker.evaluate(() => {
    chrome.storage.local.set = () => Promise.reject(new Error("No space left on the device"));
  });
  await retrace.request("configure", { settings: { pausedUntil: Date.now() + 3_600_000 } });
  await retrace.stopEngine();
  const { skipped } = await retrace.request("pageState", { url: "https://any.test/" });
  assert.equal(skipped.reason, "paused");
});
