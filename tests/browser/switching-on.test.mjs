// The browser sends no event when the extension is switched off and on again.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";
import { serveChat } from "../support/chat-mock.mjs";
import { becomes } from "../support/library.mjs";
import { searchOverlay } from "../support/overlay.mjs";

const retrace = await launch();
await retrace.onboard({ chats: true });

test("switched on again, it shows its pause and serves the tabs that are open", async () => {
  const item = { url: "https://birds.example/", title: "Wrens", text: "A wren sings loudly." };
  await retrace.request("add", { items: [item] });
  await retrace.request("configure", { settings: { pausedUntil: Date.now() + 3_600_000 } });
  const settings = await retrace.open("chrome://extensions");
  const setEnabled = (isOn) =>
    settings.evaluate((sent) => chrome.management.setEnabled(...sent), [retrace.id, isOn]);
  await setEnabled(false);
  const chat = await retrace.open(serveChat(retrace.sites, { layout: "claude" }));
  await setEnabled(true);
  await retrace.reopenControl();

  await becomes(() => retrace.control.evaluate(() => chrome.action.getBadgeText({})), "II");
  assert.deepEqual(await searchOverlay(chat, "wren"), [{ url: item.url, title: item.title }]);
});
