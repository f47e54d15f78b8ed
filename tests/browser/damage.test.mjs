// Damaged records, and an archive that cannot open, as a person meets them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pages } from "../support/backups.mjs";
import { launch, until } from "../support/browser.mjs";
import { nameOf, readRaw, writeRaw } from "../support/raw-archive.mjs";
import { download, file, importFiles, titlesFound } from "../support/transfer.mjs";

const retrace = await launch();
await retrace.onboard();
const items = pages(3);
const [, second] = items;
await retrace.request("add", { items });
await retrace.settled();
await until(async () => (await retrace.request("usage")).indexBytes > 0, "a saved index");
const whole = await readRaw(retrace);

async function cutInHalf(table, keys, changes = {}) {
  const raw = { ...structuredClone(whole), ...changes };
  for (const key of keys) {
    const bytes = Buffer.from(raw.tables[table][key], "base64");
    raw.tables[table][key] = bytes.subarray(0, bytes.length >> 1).toString("base64");
  }
  await writeRaw(retrace, raw);
}

async function backUp() {
  const page = await retrace.open("app.html#settings/backup");
  const { bytes } = await download(page, page.getByRole("button", { name: "Download a backup" }));
  await page.close();
  return bytes;
}

for (const table of ["items", "bodies"]) {
  for (const [files, changes] of Object.entries({ present: {}, missing: { files: {} } })) {
    test(`half a record in ${table}, with the index ${files}, is named and mended`, async () => {
      await cutInHalf(table, ["000000000002"], changes);
      assert.equal((await titlesFound(retrace, "otter")).length, 3);
      await until(async () => (await retrace.request("status")).pending === 0, "the work to end");
      assert.equal((await retrace.request("search", { query: "a tale" })).hits.length, 3);
      const panel = await retrace.open("panel.html");
      await panel.getByRole("alert").filter({ hasText: second.title }).waitFor();
      await retrace.screenshot(panel, "panel-damaged");
      assert.equal(JSON.parse(await backUp()).items.length, 3);

      await retrace.request("add", { items: [second] });
      await panel.bringToFront();
      await panel.getByRole("alert").waitFor({ state: "detached" });
      await panel.close();
      const { text, notices } = await retrace.request("get", { url: second.url });
      assert.deepEqual([text.trim(), notices], [second.text.trim(), []]);
    });
  }
}

test("an item that the engine has died on twice is named, and its text stays readable", async () => {
  const [name, stored] = Object.entries(whole.files).find(([, it]) => nameOf(it) === "in-hand");
  const [id, deaths] = [2, 2];
  const note = Buffer.from(Int32Array.of(id, ~id, deaths, ~deaths).buffer);
  const bytes = Buffer.concat([Buffer.from(stored, "base64").subarray(0, -note.length), note]);
  await writeRaw(retrace, { ...whole, files: { [name]: bytes.toString("base64") } });
  await until(async () => (await titlesFound(retrace, "story")).length === 2, "the other two");
  assert.equal((await retrace.request("status")).damagedItems[0].title, second.title);
  assert.equal((await retrace.request("get", { url: second.url })).text.trim(), second.text.trim());
});

test("a damaged byte in a row that visits share costs one title, which a visit mends", async () => {
  await writeRaw(retrace, whole);
  const visits = pages(60, "heron").map(({ url, title }) => ({ url, title }));
  await retrace.request("add", { items: visits });
  const raw = await readRaw(retrace);
  const shared = Object.keys(raw.tables.items).find((key) => key.includes("page:"));
  const bytes = Buffer.from(raw.tables.items[shared], "base64");
  bytes[bytes.length >> 1] ^= 0xff;
  raw.tables.items[shared] = bytes.toString("base64");
  await writeRaw(retrace, { ...raw, files: {} });
  const status = await until(async () => {
    const now = await retrace.request("status");
    return now.damaged > 0 && now;
  }, "the damage to be named");
  assert.deepEqual([status.items, status.damaged], [items.length + visits.length, 1]);
  const lost = visits.filter(({ url }) => url === status.damagedItems[0].url);
  assert.equal((await retrace.request("add", { items: lost })).updated, 1);
  assert.equal((await retrace.request("get", { url: lost[0].url })).title, lost[0].title);
  assert.equal((await retrace.request("status")).damaged, 0);
});

test("an archive that cannot open is backed up, erased and restored from Settings", async () => {
  await cutInHalf("meta", ["state", "stateCopy"]);
  const popup = await retrace.open("popup.html");
  await popup.getByText("The archive cannot open").first().waitFor();
  await popup.close();
  const backup = file("rescued.json", await backUp());

  const page = await retrace.open("app.html#settings/storage");
  await page.getByRole("button", { name: "Erase everything…" }).click();
  await retrace.screenshot(page, "erase-unopened");
  await page.getByLabel(/^I understand/).check();
  await page.getByRole("dialog").getByRole("button", { name: "Erase everything" }).click();
  await page.getByText("Everything was erased").waitFor();
  assert.equal((await retrace.request("status")).items, 0);
  await importFiles(retrace, await retrace.open("app.html#import"), backup);
  assert.equal((await titlesFound(retrace, "story")).length, 3);
});

test("an archive whose database cannot be opened at all can be erased", async () => {
  await writeRaw(retrace, { ...whole, schema: 9999 });
  assert.equal((await retrace.send({ type: "status" })).ok, false);
  await retrace.request("eraseEverything");
  assert.equal((await retrace.request("add", { items })).added, 3);
});
