// Two browsers with windows sync through a real folder, with the real picker and prompts.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Desktop, hasDesktop } from "../../scripts/support/desktop.ts";
import { PROMPT_DEBUGGER } from "../../scripts/support/prompt-buttons.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { inWorker, pages } from "../support/backups.mjs";
import { until } from "../support/browser.mjs";
import { audit, becomes, button } from "../support/library.mjs";

const skip = !hasDesktop() && "needs Linux with Xvfb and xdotool";
const SLOW = { timeout: 90_000 };

describe("sync through a folder", { skip }, () => {
  const [first, second] = [{}, {}];
  let folder, key;

  before(async () => {
    for (const device of [first, second]) {
      device.desktop = await Desktop.start();
      const options = { desktop: device.desktop.env, args: [PROMPT_DEBUGGER] };
      device.retrace = await Retrace.launch(options);
    }
    folder = join(first.desktop.home, "Shared");
    mkdirSync(folder);
  });
  after(async () => {
    for (const { retrace } of [first, second]) await retrace?.close();
    for (const { desktop } of [first, second]) desktop?.stop();
  });

  const ownTabs = ({ retrace }) =>
    retrace.context.pages().filter((page) => page.url().includes(retrace.id));
  const closeOwnTabs = (device) => Promise.all(ownTabs(device).map((page) => page.close()));

  async function pick({ desktop, retrace, tab }) {
    await button(tab, "Choose a folder").click(SLOW);
    await desktop.pickFolder(folder);
    await desktop.answerPrompt(retrace.profile, "Allow");
    await tab.getByText("Shared", { exact: true }).waitFor(SLOW);
  }

  /** The check closes the tab, perhaps before the driver has seen its click through. */
  async function check(device, name, choice) {
    const { tab, desktop, retrace } = device;
    await button(tab, name)
      .click(SLOW)
      .catch((error) => assert.ok(tab.isClosed(), error));
    if (choice) await desktop.answerPrompt(retrace.profile, choice);
    const returned = () => ownTabs(device).find((page) => page !== tab);
    device.tab = await until(returned, "the tab to return", SLOW.timeout);
    await button(device.tab, "Sync now").waitFor(SLOW);
  }

  test("set-up is not finished until access outlasts the tabs", async () => {
    await first.retrace.onboard();
    await first.retrace.request("add", { items: pages(2) });
    await closeOwnTabs(first);
    first.tab = await first.retrace.open("app.html#settings/sync");
    await pick(first);
    key = await first.tab.locator(".recovery-key").textContent();
    await first.tab.getByLabel("Enter it again").fill(key);
    await audit(first.tab, "sync folder set-up");
    await button(first.tab, "Turn on sync").click();
    await first.tab.getByText("Last synced").waitFor(SLOW);
    await check(first, "Check with Retrace closed");
    await button(first.tab, "Allow access").waitFor();
    await audit(first.tab, "sync folder lapsed");
    await becomes(() => inWorker(first.retrace, () => chrome.action.getBadgeText({})), "!");
    await check(first, "Allow access", "Allow on every visit");
    await becomes(() => first.tab.locator(".banner").count(), 0);
    await becomes(() => inWorker(first.retrace, () => chrome.action.getBadgeText({})), "");
  });

  test("a second browser joins from its first-run screen, and the two agree", async () => {
    await second.retrace.request("add", { items: pages(3, "heron") });
    second.tab = await second.retrace.open("app.html#welcome");
    await button(second.tab, "Join a synced archive").click();
    await pick(second);
    await second.tab.getByLabel("recovery key").fill(key);
    await button(second.tab, "Join").click();
    await second.tab.getByText("Last synced").waitFor(SLOW);
    assert.equal((await second.retrace.request("status")).items, 5);

    await first.retrace.quit();
    await first.retrace.start();
    await first.retrace.request("syncNow");
    assert.equal((await first.retrace.request("status")).items, 5);
  });

  test("a folder that has gone is named, and an emptied one is filled again", async () => {
    renameSync(folder, `${folder} moved`);
    const { error } = await first.retrace.send({ type: "syncNow" });
    assert.match(error.message, /moved, deleted or unplugged/);
    mkdirSync(folder);
    for (const { retrace } of [first, second]) {
      await retrace.request("syncNow");
      assert.equal((await retrace.request("status")).items, 5);
    }
    assert.ok(readdirSync(folder).some((name) => name.endsWith(".age")));
  });
});
