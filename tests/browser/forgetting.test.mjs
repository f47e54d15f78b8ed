// Forgetting a page together with its entries in the browser's history.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { browsing, captured } from "../support/capture.mjs";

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
