// The first five minutes: the history arrives, a search is tried, and the checklist ticks itself.

import assert from "node:assert/strict";
import { test } from "node:test";
import { changeBackupState, DAY } from "../support/backups.mjs";
import { launch } from "../support/browser.mjs";
import { serveChat } from "../support/chat-mock.mjs";
import { addToHistory } from "../support/history-file.mjs";
import { audit, becomes, box, button, enterOn, openedBy, row } from "../support/library.mjs";
import { openOverlay } from "../support/overlay.mjs";

const TITLES = [
  `Why sourdough collapses in the oven, ${"and what bakers have tried, ".repeat(5)}in the end`,
  "Night trains across Scandinavia | Railways",
  "How to repot a fiddle-leaf fig",
  "Understanding ownership and borrowing",
];
const history = [...Array(300).keys()].map((at) => ({
  url: `https://site${at % 9}.example/${at}`,
  title: TITLES[at] ?? `Entry ${at}`,
  times: [Date.now() - DAY - at * 3_600_000],
}));

const retrace = await launch();
await retrace.request("configure", { settings: { embeddingPaused: true } });
await retrace.quit();
await addToHistory(retrace.profile, history);
await retrace.start();
const tab = await retrace.open("app.html");

const ticked = () =>
  tab
    .locator(".checklist li", { has: tab.getByRole("img", { name: "Done", exact: true }) })
    .evaluateAll((steps) => steps.map((step) => step.dataset.step));
const entry = tab.getByRole("link", { name: "Get started" });

test("after the choices the history arrives, and is searched by keyboard and by pointer", async () => {
  await tab.getByRole("switch", { name: "Pages I read" }).press("Space");
  await enterOn(button(tab, "Start Retrace"));
  await tab.getByRole("heading", { name: "300 items ready to search" }).waitFor();
  await tab.getByRole("link", { name: TITLES[1] }).waitFor();
  assert.deepEqual(await ticked(), []);
  for (const [name, width] of Object.entries({ narrow: 360, wide: 1280 })) {
    await tab.setViewportSize({ width, height: 900 });
    await audit(tab, `get started ${name}`);
  }

  await tab.keyboard.type("repot");
  await row(tab, TITLES[2]).waitFor();
  assert.equal(await box(tab).inputValue(), "repot");
  await entry.press("Enter");
  await becomes(ticked, ["search"]);
  await tab.getByRole("link", { name: "sourdough collapses", exact: true }).click();
  await row(tab, "Why sourdough").waitFor();
  await entry.click();
});

test("each step ticks itself when it is taken, and the finished list goes away", async () => {
  const settings = await retrace.open("chrome://extensions");
  await settings.evaluate(
    (extensionId) =>
      chrome.developerPrivate.updateExtensionConfiguration({ extensionId, pinnedToToolbar: true }),
    retrace.id,
  );
  await becomes(ticked, ["search", "pin"]);
  await retrace.open("popup.html");
  await becomes(ticked, ["search", "pin", "shortcut"]);
  await openOverlay(await retrace.open(serveChat(retrace.sites, { layout: "gemini" })));
  await becomes(ticked, ["search", "pin", "shortcut", "overlay"]);

  await tab.bringToFront();
  retrace.sites.serve("https://claude.ai/settings/*", "<title>Settings</title>");
  const request = () => tab.getByRole("link", { name: "Claude", exact: true }).click();
  assert.match(await openedBy(retrace, request), /^https:\/\/claude\.ai\/settings/);
  await becomes(async () => (await ticked()).at(-1), "exports");
  await audit(tab, "get started nearly done");

  await tab.getByRole("link", { name: "Set up backups" }).click();
  await button(tab, "Choose a folder").waitFor();
  await tab.goBack();
  const { backup } = await retrace.request("configure", { settings: {} });
  await changeBackupState(retrace, { folder: "Backups", provenAt: Date.now() });
  await retrace.request("configure", { settings: { backup: { ...backup, everyDays: 1 } } });
  await tab.getByText("6 of 6 done").waitFor();
  await button(tab, "Finish").click();
  await row(tab, TITLES[1]).waitFor();
  await entry.waitFor({ state: "detached" });
});
