// What is forgotten or erased must also leave the files of the browser's profile, with no restart.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { extensionDir } from "../../scripts/support/paths.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { until } from "../support/browser.mjs";
import { becomes } from "../support/library.mjs";

/** Random, so that compression leaves it as it is. */
const token = () => randomBytes(9).toString("base64url").replace(/[-_]/g, "x").toLowerCase();

function newItem(bytes = 1500) {
  const tokens = [token(), token(), token()];
  const [path, title, word] = tokens;
  const text = `${word} ${randomBytes(bytes).toString("base64").replace(/[+/]/g, " ")}`;
  return { tokens, url: `https://files.example/${path}`, title, text };
}

async function add(retrace, items) {
  for (let at = 0; at < items.length; at += 200) {
    const some = items.slice(at, at + 200).map(({ tokens: _, ...item }) => item);
    await retrace.request("add", { items: some });
  }
  return items;
}

function readIfThere(path) {
  try {
    return readFileSync(path);
  } catch (error) {
    if (error.code === "ENOENT") return Buffer.alloc(0);
    throw error;
  }
}

/** IndexedDB writes keys in big-endian UTF-16. */
function filesHolding({ profile }, items) {
  const spellings = items
    .flatMap(({ tokens }) => tokens)
    .flatMap((text) => [Buffer.from(text), Buffer.from(text, "utf16le").subarray(0, -1)]);
  return readdirSync(profile, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => {
      const bytes = readIfThere(path);
      return spellings.some((spelling) => bytes.includes(spelling));
    });
}

async function assertLeaves(retrace, items, remove) {
  assert.notDeepEqual(filesHolding(retrace, items), []);
  await remove();
  await becomes(() => filesHolding(retrace, items), []);
}

async function freshProfile(t, options) {
  const retrace = await Retrace.launch(options);
  t.after(() => retrace.close());
  await retrace.onboard();
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  return retrace;
}

/** Stores `value` where the backup folder's handle is kept, or with none reads it. */
function backupFolder(retrace, value) {
  return retrace.control.evaluate(async (kept) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const opening = indexedDB.open("retrace-backup-folder");
    opening.onupgradeneeded = () => opening.result.createObjectStore("folder");
    const database = await done(opening);
    const store = database.transaction("folder", "readwrite").objectStore("folder");
    const result = await done(kept ? store.put(kept, "probe") : store.get("probe"));
    database.close();
    return result;
  }, value);
}

test("erasing everything clears the files, each time, and keeps the backup folder", async (t) => {
  const retrace = await freshProfile(t);
  await backupFolder(retrace, "kept");
  for (const count of [3, 1000]) {
    // The browser gives a large value a file of its own.
    const items = [newItem(200_000), ...Array.from({ length: count }, () => newItem(4000))];
    await add(retrace, items);
    const some = [...items.slice(0, 3), items.at(-1)];
    await assertLeaves(retrace, some, () => retrace.request("eraseEverything"));
  }
  assert.equal(await backupFolder(retrace), "kept");
});

test("a forgotten item leaves the files, new or old, and the others stay", async (t) => {
  const retrace = await freshProfile(t);
  const forget = (item) =>
    assertLeaves(retrace, [item], () => retrace.request("forget", { url: item.url }));
  const [first, old, kept] = await add(retrace, [newItem(), newItem(), newItem()]);
  await forget(first);
  const later = await add(
    retrace,
    Array.from({ length: 1000 }, () => newItem(4000)),
  );
  await until(async () => (await retrace.request("status")).unindexed === 0, "the index", 90_000);
  await retrace.stopEngine();
  for (const item of [old, later[500], later.at(-1)]) await forget(item);
  assert.equal((await retrace.request("get", { url: kept.url })).title, kept.title);
});

test("visits that were stored together leave the files, one by one or by a rule", async (t) => {
  const retrace = await freshProfile(t);
  const newVisit = (_, at) => {
    const tokens = [token(), token()];
    const site = at % 500 === 7 ? "purged" : "files";
    return { tokens, url: `https://${site}.example/${tokens[0]}`, title: tokens[1] };
  };
  const visits = await add(retrace, Array.from({ length: 3000 }, newVisit));
  const [plain, readLater, kept] = [visits[100], visits[2000], visits[101]];
  await add(retrace, [{ ...readLater, text: "Now it has text, and a record of its own." }]);
  await retrace.stopEngine();

  await assertLeaves(retrace, [plain, readLater], async () => {
    for (const { url } of [plain, readLater]) await retrace.request("forget", { url });
  });
  const pattern = "purged.example";
  const { matches: ids } = await retrace.request("setRule", { pattern, level: "nothing" });
  const purged = visits.filter(({ url }) => url.includes(pattern));
  await assertLeaves(retrace, purged, () => retrace.request("purgeRule", { pattern, ids }));

  await retrace.stopEngine();
  assert.equal((await retrace.request("status")).items, 3000 - 2 - purged.length);
  assert.equal((await retrace.request("get", { url: kept.url })).title, kept.title);
  assert.equal(await retrace.request("get", { url: plain.url }), null);
});

test("erasing everything clears the files on a full disk", async (t) => {
  // Without this permission the browser applies a quota, which can be shrunk.
  const extension = mkdtempSync(join(tmpdir(), "retrace-limited-"));
  cpSync(extensionDir, extension, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(extension, "manifest.json"), "utf8"));
  manifest.permissions = manifest.permissions.filter((name) => name !== "unlimitedStorage");
  writeFileSync(join(extension, "manifest.json"), JSON.stringify(manifest));
  const retrace = await freshProfile(t, { extension });
  t.after(() => rmSync(extension, { recursive: true }));
  const items = await add(retrace, [newItem(), newItem()]);

  // The browser spends an allowance that it granted earlier before it asks again.
  await retrace.quit();
  await retrace.start();
  const session = await retrace.context.newCDPSession(retrace.control);
  const origin = `chrome-extension://${retrace.id}`;
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  const isFull = async () => {
    const { tokens: _, ...item } = newItem(20_000);
    return (await retrace.send({ type: "add", items: [item] })).error?.code === "disk_full";
  };
  await until(isFull, "a write to fail", 60_000);
  await assertLeaves(retrace, items, () => retrace.send({ type: "eraseEverything" }));
  assert.equal((await retrace.request("status")).items, 0);
});
