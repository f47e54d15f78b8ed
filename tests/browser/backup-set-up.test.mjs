// Setting up backups in a browser with windows: the real picker, the real prompts and a real folder.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Desktop, hasDesktop } from "../../scripts/support/desktop.ts";
import { PROMPT_DEBUGGER } from "../../scripts/support/prompt-buttons.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { backupState, dayPasses, hourPasses, inWorker, pages } from "../support/backups.mjs";
import { until } from "../support/browser.mjs";
import { audit, becomes, box, button } from "../support/library.mjs";

const skip = !hasDesktop() && "needs Linux with Xvfb and xdotool";
const PROVEN = "Backups work with no Retrace tab open";
const SLOW = { timeout: 90_000 };

describe("backups into a picked folder", { skip }, () => {
  let desktop, retrace, folder, tab;

  before(async () => {
    desktop = await Desktop.start();
    folder = join(desktop.home, "Backups");
    mkdirSync(folder);
    retrace = await Retrace.launch({ desktop: desktop.env, args: [PROMPT_DEBUGGER] });
  });
  after(async () => {
    await retrace?.close();
    desktop?.stop();
  });

  const files = () => readdirSync(folder).sort();
  const itemsInLatest = () => JSON.parse(readFileSync(join(folder, files().at(-1)))).items.length;
  const badge = () => inWorker(retrace, () => chrome.action.getBadgeText({}));
  const answer = (label) => desktop.answerPrompt(retrace.profile, label);
  const ownTabs = () => retrace.context.pages().filter((page) => page.url().includes(retrace.id));
  const closeOwnTabs = () => Promise.all(ownTabs().map((page) => page.close()));

  /** Waits for the check to close the tab and to bring it back. */
  async function tabReturns() {
    const isBack = (page) => page !== tab && page.url().endsWith("#settings/backup");
    tab = await until(() => ownTabs().find(isBack), "the tab to return", SLOW.timeout);
    await tab.getByText("Last good backup").waitFor(SLOW);
  }

  /** The tab may close before the driver has seen its click through. */
  const press = (name) =>
    button(tab, name)
      .click(SLOW)
      .catch((error) => assert.ok(tab.isClosed(), error));

  async function allowAccess(choice) {
    await press("Allow access");
    await answer(choice);
    await tabReturns();
  }

  test("picking a folder and pressing Allow writes a backup, and claims no more", async () => {
    await retrace.request("add", { items: pages(2) });
    await closeOwnTabs();
    tab = await retrace.open("app.html#welcome");
    await tab.getByRole("switch", { name: "Pages I read" }).click();
    await tab.getByRole("link", { name: "Set up backups" }).click();
    await press("Choose a folder");
    await desktop.pickFolder(folder);
    await answer("Allow");
    await tab.getByText("Last good backup").waitFor(SLOW);
    await tab.getByText("Set-up is not finished").waitFor();
    assert.equal(itemsInLatest(), 2);
    assert.equal(await tab.getByText(PROVEN).count(), 0);
    await audit(tab, "backup set-up unfinished");
  });

  test("the check finds that neither Allow nor Allow this time outlasts the tabs", async () => {
    await press("Check with Retrace closed");
    await tabReturns();
    await button(tab, "Allow access").waitFor();
    await audit(tab, "backup set-up lapsed");
    await allowAccess("Allow this time");
    await button(tab, "Allow access").waitFor();
    assert.equal(await tab.getByText(PROVEN).count(), 0);
    assert.equal(files().length, 1);
  });

  test("Allow on every visit ends set-up with a backup written with no tab open", async () => {
    await inWorker(retrace, () =>
      chrome.storage.local.onChanged.addListener(({ backupState }) => {
        if (!backupState?.newValue.writing) return;
        globalThis.tabsWhileWriting = chrome.runtime.getContexts({ contextTypes: ["TAB"] });
      }),
    );
    await allowAccess("Allow on every visit");
    await tab.getByText(PROVEN).waitFor();
    assert.deepEqual(await inWorker(retrace, () => globalThis.tabsWhileWriting), []);
    assert.equal(files().length, 2);
    assert.equal(itemsInLatest(), 2);
    await audit(tab, "backup set-up done");
  });

  test("the first run goes on with the choices made before", async () => {
    await tab.getByRole("link", { name: "Back to set-up" }).click();
    await tab.getByRole("switch", { name: "Pages I read", checked: false }).waitFor();
    await press("Start Retrace");
    await box(tab).waitFor();
    assert.equal(await tab.locator(".banner").count(), 0);
  });

  test("after a restart, backups go on with every tab closed", async () => {
    await retrace.quit();
    await retrace.start();
    await retrace.request("add", { items: pages(3) });
    await closeOwnTabs();
    await dayPasses(retrace);
    assert.equal((await backupState(retrace)).failure, undefined);
    assert.equal(itemsInLatest(), 3);
  });

  test("access that is taken away is reported before the next backup is due", async () => {
    const settings = await retrace.open("chrome://settings/content/filesystem");
    await settings.evaluate(
      (origin) => chrome.send("revokeFileSystemGrants", [origin]),
      retrace.url(""),
    );
    await until(async () => {
      await hourPasses(retrace);
      return (await backupState(retrace)).failure;
    });
    await becomes(badge, "!");
    tab = await retrace.open("app.html");
    await tab.getByText("Backups have stopped").waitFor();
    await press("Open backups");
    await button(tab, "Allow access").waitFor();
    assert.equal(await tab.getByText(PROVEN).count(), 0);
  });

  test("closing the tab half way through set-up is noticed, and it can be finished", async () => {
    await press("Back up now");
    await answer("Allow");
    await tab.getByText("Set-up is not finished").waitFor(SLOW);
    await closeOwnTabs();
    await hourPasses(retrace);
    assert.match((await backupState(retrace)).failure, /needs your permission/);

    tab = await retrace.open("app.html#settings/backup");
    await allowAccess("Allow on every visit");
    await tab.getByText(PROVEN).waitFor();
    await becomes(badge, "");
  });
});
