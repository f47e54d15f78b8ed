// When scheduled backups run, which of them stay, and how they are offered.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  backupState,
  changeBackupState,
  DAY,
  dayPasses,
  hourPasses,
  inWorker,
  pages,
} from "../support/backups.mjs";
import { launch, until } from "../support/browser.mjs";
import { audit, becomes, box, button } from "../support/library.mjs";

const retrace = await launch();
await retrace.request("configure", { settings: { embeddingPaused: true } });
let page = await retrace.open("app.html#welcome");

/** Runs `use` on the folder. A headless browser has no picker, so it is one in a storage bucket. */
const inFolder = (use, argument) =>
  page.evaluate(`(async () => {
    const disk = await (await navigator.storageBuckets.open("disk")).getDirectory();
    const folder = await disk.getDirectoryHandle("Backups", { create: true });
    return (${use})(folder, ${JSON.stringify(argument)}, disk);
  })()`);
const names = async () => (await inFolder((folder) => Array.fromAsync(folder.keys()))).sort();
const read = (name) =>
  inFolder(async (folder, at) => (await (await folder.getFileHandle(at)).getFile()).text(), name);
const put = (name, text) =>
  inFolder(
    async (folder, [at, content]) => {
      const file = await (await folder.getFileHandle(at, { create: true })).createWritable();
      await file.write(content);
      await file.close();
    },
    [name, text],
  );
const latest = async () => (await backupState(retrace)).written.at(-1).name;
const itemsIn = async (name) => JSON.parse(await read(name)).items.length;

async function daysPass(count) {
  for (let day = 0; day < count; day++) await dayPasses(retrace);
}

async function chooseFolder() {
  await inFolder((folder) => {
    globalThis.showDirectoryPicker = async () => folder;
  });
  await button(page, "Choose a folder").dblclick();
  await page.getByText("Last good backup").waitFor();
}

test("the first run offers backups, and a week later they are suggested once more", async () => {
  const offer = page.locator(".banner", { hasText: "Uninstalling Retrace would delete" });
  await page.getByRole("switch", { name: "Pages I read" }).click();
  await page.getByRole("switch", { name: "My browser history" }).click();
  await audit(page, "welcome");
  await button(page, "Start Retrace").click();
  await box(page).waitFor();
  await page.getByRole("link", { name: "Set up backups" }).waitFor();
  assert.equal(await offer.count(), 0);

  await changeBackupState(retrace, { installedAt: Date.now() - 7 * DAY });
  await button(offer, "Set up backups").click();
  await button(page, "Choose a folder").waitFor();
  await audit(page, "backup settings");
  await button(offer, "Dismiss").click();
  await offer.waitFor({ state: "detached" });
  assert.equal((await backupState(retrace)).suggested, true);
});

test("set-up backs up even an empty archive, and its first items within the hour", async () => {
  await chooseFolder();
  await hourPasses(retrace);
  assert.equal((await names()).length, 1);
  await retrace.request("add", { items: pages(30) });
  await hourPasses(retrace);
  await hourPasses(retrace);
  assert.deepEqual(await Promise.all((await names()).map(itemsIn)), [0, 30]);
});

test("a half-finished set-up is pointed out, and finishes by itself once the tabs close", async () => {
  const popup = await retrace.open("popup.html");
  await button(popup, "Finish set-up").waitFor();
  const { scheduledTime } = await inWorker(retrace, () => chrome.alarms.get("backup"));
  assert.ok(scheduledTime <= Date.now() + 60_000);
  await Promise.all([popup, page, retrace.control].map((tab) => tab.close()));
  await hourPasses(retrace);
  await retrace.reopenControl();
  page = await retrace.open("app.html#settings/backup");
  await page.getByText("Backups work with no Retrace tab open").waitFor();
});

test("rotation keeps older generations, and leaves other files alone", async () => {
  await put("retrace-backup-mine.json", "{}");
  await daysPass(16);
  const { written } = await backupState(retrace);
  const kept = written.map(({ name }) => name);
  assert.deepEqual(await names(), [...kept, "retrace-backup-mine.json"]);
  const ages = written.map(({ time }) => Math.round((written.at(-1).time - time) / DAY));
  assert.deepEqual(ages.slice(-3), [2, 1, 0]);
  assert.ok(ages.some((age) => age >= 7 && age < 14) && ages.length <= 7, String(ages));
});

test("after Erase everything, small backups never replace the good one", async () => {
  const good = await latest();
  await retrace.request("eraseEverything");
  await dayPasses(retrace);
  assert.equal(await latest(), good);
  await retrace.request("add", { items: pages(1, "heron") });
  await daysPass(12);
  assert.equal(await itemsIn(await latest()), 1);
  assert.equal(await itemsIn(good), 30);
});

test("an archive whose items are all in the Trash is still backed up", async () => {
  const before = await latest();
  await retrace.request("eraseEverything");
  await retrace.request("add", { items: pages(2).map((item) => ({ ...item, time: 1.6e12 })) });
  await retrace.request("configure", { settings: { maxAgeDays: 30 } });
  await until(async () => (await retrace.request("status")).items === 0);
  await dayPasses(retrace);
  assert.notEqual(await latest(), before);
  assert.match(await read(await latest()), /The otter numbered 1/);
});

test("a reinstall into the same folder removes none of the earlier files", async () => {
  const earlier = await names();
  await inWorker(retrace, async () => {
    await chrome.storage.local.set({ backupState: {} });
    indexedDB.deleteDatabase("retrace-backup-folder");
  });
  await chooseFolder();
  await daysPass(8);
  const now = await names();
  assert.deepEqual(
    earlier.filter((name) => !now.includes(name)),
    [],
  );
  assert.ok(now.length < earlier.length + 9);
});

test("backups that 0.1.0 listed by name are rotated, and its large one stays", async () => {
  const written = ["first", "gone", "small", "large"].map((name) => `retrace-backup-${name}.json`);
  const [first, , small, large] = written;
  await put(first, "{}");
  await put(small, "{}");
  await put(large, " ".repeat(100_000));
  await changeBackupState(retrace, { written });
  await daysPass(4);
  const now = await names();
  assert.deepEqual(
    written.filter((name) => now.includes(name)),
    [first, large],
  );
});

test("a backup cut short is reported, and the next one removes its file", async () => {
  await put("retrace-backup-cut.json", "");
  await changeBackupState(retrace, { writing: "retrace-backup-cut.json" });
  await retrace.stopServiceWorker();
  await page.getByText("The last backup failed. It was interrupted.").waitFor();
  await hourPasses(retrace);
  await page.getByText("The last backup failed").waitFor({ state: "detached" });
  assert.ok(!(await names()).includes("retrace-backup-cut.json"));
});

test("the check brings back every tab but one that the user has put to other use", async () => {
  retrace.sites.serve("https://elsewhere.test/", "<p>Elsewhere</p>");
  const addresses = () => retrace.context.pages().map((tab) => tab.url());
  const before = addresses();
  await (await retrace.open("app.html#import")).bringToFront();
  // The check waits for its turn until the user has moved on.
  await inWorker(retrace, () => {
    const held = new Promise((release) => Object.assign(globalThis, { release }));
    navigator.locks.request("retrace:backup", () => held);
  });
  await page.evaluate(() => void chrome.runtime.sendMessage({ type: "proveBackups" }));
  await until(() => !addresses().some((address) => address.includes(retrace.id)));
  const waiting = () => retrace.context.pages().filter((tab) => tab.url().startsWith("data:"));
  await until(() => waiting().length === 3);
  const isLoaded = async () => (await chrome.tabs.query({ status: "loading" })).length === 0;
  await until(() => inWorker(retrace, isLoaded));
  const leave = (url) => chrome.tabs.update({ url });
  await inWorker(retrace, leave, "https://elsewhere.test/");
  await until(() => addresses().includes("https://elsewhere.test/"));
  await until(() => inWorker(retrace, isLoaded));
  await inWorker(retrace, () => globalThis.release());
  await becomes(() => addresses().sort(), [...before, "https://elsewhere.test/"].sort());
  page = retrace.context.pages().find((tab) => tab.url().endsWith("#settings/backup"));
  await retrace.reopenControl();
});

test("a folder that has gone is reported until it is back", async () => {
  await inFolder((_folder, _argument, disk) => disk.removeEntry("Backups", { recursive: true }));
  await hourPasses(retrace);
  const popup = await retrace.open("popup.html");
  await popup.getByText("The last backup failed. The folder was moved or deleted").waitFor();
  await popup.close();
  await page.getByText("Last good backup: Today").waitFor();
  await audit(page, "backup failed");

  assert.deepEqual(await names(), []);
  await button(page, "Back up now").click();
  await page.getByText("The last backup failed").waitFor({ state: "detached" });
  assert.deepEqual(await names(), [await latest()]);
});
