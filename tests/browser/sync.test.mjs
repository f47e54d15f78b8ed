// Two Chromium profiles and a Firefox one, through a real WebDAV server.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Retrace } from "../../scripts/support/retrace.ts";
import { hasRclone, WebDavServer } from "../../scripts/support/webdav.ts";
import { pages } from "../support/backups.mjs";
import { until } from "../support/browser.mjs";
import { captured } from "../support/capture.mjs";
import { copyForFirefox, noFirefox, startInFirefox } from "../support/firefox.mjs";
import { audit, becomes, box, button, row, search } from "../support/library.mjs";
import { download, file } from "../support/transfer.mjs";

const skip = !hasRclone() && "needs rclone";
const ROSES = "https://garden.example/roses";

describe("sync through WebDAV", { skip }, () => {
  const scratch = mkdtempSync(join(tmpdir(), "retrace-sync-"));
  let server, desk, laptop, key;

  before(async () => {
    server = await new WebDavServer().start();
    [desk, laptop] = [await Retrace.launch(), await Retrace.launch()];
    await desk.onboard({ pages: true });
  });
  after(async () => {
    await Promise.all([desk, laptop, server].map((each) => each?.close()));
    rmSync(scratch, { recursive: true });
  });

  async function syncInTurn(...devices) {
    for (const device of devices) await device.request("syncNow");
  }

  async function counts(device) {
    const { items, trashed } = await device.request("status");
    return { items, trashed };
  }

  async function fillAccount(page, password = server.account.password) {
    await page.getByRole("radio", { name: "WebDAV server" }).check();
    await page.getByLabel("Address of the folder").fill(server.account.url);
    await page.getByLabel("User name").fill(server.account.user);
    await page.getByLabel("Password", { exact: true }).fill(password);
  }

  test("set-up sends nothing until the key is typed back and the server agrees", async () => {
    const text = "Cut each stem just above an outward bud in late winter, for more blooms by June.";
    desk.sites.serve(ROSES, `<title>Pruning roses</title><article><p>${text}</p></article>`);
    await desk.open(ROSES);
    await captured(desk, ROSES, "outward");
    await desk.settled();
    const tab = await desk.open("app.html#settings/sync");
    await fillAccount(tab, "mistyped");
    key = String((await download(tab, button(tab, "Save as a file"))).bytes).split("\n")[1];
    await tab.getByLabel("Enter it again").fill(key.slice(0, -1));
    await tab.keyboard.press("Enter");
    await tab.getByText("That is not the recovery key shown above").waitFor();
    await tab.getByLabel("Enter it again").fill(key.toLowerCase());
    await button(tab, "Turn on sync").click();
    await tab.getByText("127.0.0.1 refused the user name or password.").waitFor();
    await audit(tab, "sync set-up");
    assert.throws(() => server.files(), /ENOENT/);

    await fillAccount(tab);
    await tab.getByLabel("Name of this device").fill("Desk");
    await button(tab, "Turn on sync").dblclick();
    await tab.getByText("Last synced: Today").waitFor();
    const files = server.files().map((name) => readFileSync(join(server.folder, name), "latin1"));
    assert.ok(files.length > 0 && files.every((file) => file.startsWith("age-encryption.org/v1")));
    assert.doesNotMatch(files.join() + server.files(), /roses|garden|Desk/);
  });

  test("the first-run screen joins with that key alone, and nothing is embedded again", async () => {
    const { error } = await laptop.send({ type: "startSync", webdav: server.account, key });
    assert.equal(error.message, "Retrace needs your permission to reach 127.0.0.1.");
    await laptop.approveHosts(["http://127.0.0.1/*"]);
    const tab = await laptop.open("app.html#welcome");
    await button(tab, "Join a synced archive").click();
    await fillAccount(tab);
    const before = server.files();
    await tab.getByLabel("recovery key").fill((await laptop.request("newRecoveryKey")).key);
    await button(tab, "Join").click();
    await tab.getByText("That recovery key is not this archive's.").waitFor();
    await audit(tab, "sync join");
    assert.deepEqual(server.files(), before);

    await laptop.request("configure", { settings: { embeddingPaused: true } });
    await tab.getByLabel("recovery key").fill(key);
    await tab.keyboard.press("Enter");
    await tab.getByText("Last synced: Today").waitFor();
    await audit(tab, "sync joined");
    await laptop.onboard();
    assert.equal((await laptop.request("status")).pending, 0);
    await box(tab).waitFor();
    await search(tab, "trimming flowers in a garden");
    await row(tab, "Pruning roses").waitFor();
    await laptop.request("configure", { settings: { embeddingPaused: false } });
  });

  test("Firefox joins too, and all three agree", { skip: noFirefox }, async (t) => {
    const extension = copyForFirefox(join(scratch, "firefox"));
    const fox = await startInFirefox(t, extension, join(scratch, "Downloads"));
    await fox.request("startSync", { webdav: server.account, key });
    const devices = Object.entries({ desk, laptop, fox });
    await syncInTurn(fox);
    for (const [name, device] of devices) {
      const { id } = await device.request("get", { url: ROSES });
      await device.request("tagItems", { ids: [id], add: [name], remove: [] });
      await device.request("add", { items: pages(2, name) });
    }
    await fox.request("forget", { url: "https://fox.test/0" });
    await syncInTurn(desk, laptop, fox, desk, laptop, fox);
    for (const [, device] of devices) {
      const { tags } = await device.request("get", { url: ROSES });
      assert.deepEqual(tags.sort(), ["desk", "fox", "laptop"]);
      assert.deepEqual(await counts(device), { items: 6, trashed: 0 });
    }
    await fox.request("stopSync");
  });

  test("a forget goes out by itself, and a restarted browser takes it in", async () => {
    await syncInTurn(desk, laptop, desk);
    await laptop.quit();
    const before = server.files();
    await desk.request("forget", { url: ROSES });
    await until(() => before.some((name) => !server.files().includes(name)), "the compaction");
    await laptop.start();
    await becomes(() => laptop.request("get", { url: ROSES }), null);
    assert.equal((await counts(laptop)).trashed, 0);
    await until(() => laptop.control.evaluate(() => chrome.alarms.get("sync")), "the alarm");
  });

  test("a server that is down is named, and cut-off files delete nothing", async () => {
    await desk.request("add", { items: pages(12) });
    await syncInTurn(desk, laptop);
    const expected = await counts(laptop);
    await server.stop();
    const tab = await laptop.open("app.html#settings/sync");
    await button(tab, "Sync now").click();
    await tab.getByText("127.0.0.1 cannot be reached.").waitFor();
    await tab.getByText("Desk", { exact: true }).waitFor();
    await audit(tab, "sync failing");
    await tab.setViewportSize({ width: 360, height: 800 });
    await audit(tab, "sync narrow");

    for (const name of server.files()) truncateSync(join(server.folder, name), 100);
    await server.start();
    await button(tab, "Sync now").click();
    await tab.getByText("cannot be reached").waitFor({ state: "detached" });
    await syncInTurn(laptop, desk, laptop);
    assert.deepEqual([await counts(desk), await counts(laptop)], [expected, expected]);
  });

  test("a mass deletion arrives in the Trash", async () => {
    const { hits } = await desk.request("search", { query: "otter", mode: "words" });
    await desk.request("forgetItems", { ids: hits.map(({ id }) => id) });
    await syncInTurn(desk, laptop);
    const tab = await laptop.open("app.html#trash");
    await tab.getByText("Removed on another device").waitFor();
    await tab.getByRole("button", { name: /^Restore (all )?12/ }).click();
    await becomes(async () => (await counts(laptop)).trashed, 0);
    await syncInTurn(laptop, desk);
    assert.deepEqual(await counts(desk), await counts(laptop));
  });

  test("an encrypted backup restores after Erase, with the key", async () => {
    const tab = await laptop.open("app.html#settings/backup");
    await tab.getByRole("switch", { name: "Encrypt backups" }).click();
    await tab.getByRole("switch", { name: "Encrypt backups", checked: true }).waitFor();
    const { name, bytes } = await download(tab, button(tab, "Download a backup"));
    assert.doesNotMatch(bytes.toString("latin1"), /otter/);
    const expected = await counts(laptop);

    await tab.goto(laptop.url("app.html#settings/storage"));
    await button(tab, "Erase everything…").click();
    await tab.getByRole("radio", { name: "This device only", checked: true }).waitFor();
    await tab.getByRole("checkbox").check();
    await button(tab, "Erase everything").click();
    await becomes(() => laptop.request("syncStatus"), null);
    await syncInTurn(desk);
    assert.deepEqual([(await counts(laptop)).items, await counts(desk)], [0, expected]);

    await tab.goto(laptop.url("app.html#import"));
    await tab.locator("input[type=file]").setInputFiles(file(name, bytes));
    await tab.getByLabel("Recovery key").fill(key);
    await audit(tab, "encrypted backup");
    await tab.keyboard.press("Enter");
    await becomes(() => counts(laptop), expected);
  });

  test("erasing on all devices empties the server and fills the other's Trash", async () => {
    await laptop.request("startSync", { webdav: server.account, key });
    await syncInTurn(laptop, desk);
    const { items } = await counts(laptop);
    const tab = await desk.open("app.html#settings/storage");
    await button(tab, "Erase everything…").click();
    await tab.getByRole("radio", { name: "All my devices" }).check();
    await tab.getByRole("checkbox").check();
    await audit(tab, "erase everywhere");
    await button(tab, "Erase everything").click();
    await becomes(() => counts(desk), { items: 0, trashed: 0 });
    await laptop.send({ type: "syncNow" });
    assert.deepEqual(await counts(laptop), { items: 0, trashed: items });
    assert.equal(server.files().length, 1);

    await desk.quit();
    const elsewhere = desk.networkRequests().filter((url) => /^http/.test(url));
    assert.deepEqual([...new Set(elsewhere.map((url) => new URL(url).hostname))], ["127.0.0.1"]);
  });
});
