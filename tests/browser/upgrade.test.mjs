// A profile and a backup that the first release wrote, with hidden pages and loosened rules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { launch, until } from "../support/browser.mjs";
import { addToHistory } from "../support/history-file.mjs";
import { writeRaw } from "../support/raw-archive.mjs";
import { file, importFiles } from "../support/transfer.mjs";

const FILLERS = 4000;
const packed = readFileSync(new URL("../fixtures/upgrade/format-1.json.gz", import.meta.url));
const { raw, shown, hidden, backup } = JSON.parse(gunzipSync(packed));
const retrace = await launch();
const get = ({ url }) => retrace.request("get", { url });
const withoutId = ({ id: _, ...item }) => item;

/** The same archive with many more visits, so that its upgrade takes several steps. */
function lengthened() {
  const { tables } = structuredClone(raw);
  const state = JSON.parse(atob(tables.meta.state));
  const like = JSON.parse(atob(Object.values(tables.items).at(-1)));
  const padded = (number) => String(number).padStart(12, "0");
  for (let number = 0; number < FILLERS; number++) {
    const [id, revision, url] = [state.nextItem++, ++state.revision, `https://a.test/${number}`];
    const item = { ...like.item, id, url, kind: "visit", site: "a.test", source: null, tags: [] };
    tables.items[padded(id)] = btoa(JSON.stringify({ item, key: url, revision, fingerprint: 1 }));
    tables.keys[url] = btoa(id);
    tables.changes[padded(revision)] = btoa(id);
  }
  tables.meta.state = btoa(JSON.stringify(state));
  return { ...raw, tables, sync: { ...raw.sync, embeddingPaused: true } };
}

test("the profile opens whole, though the engine is killed at every step of its upgrade", async () => {
  await writeRaw(retrace, lengthened());
  const kills = await retrace.control.evaluate(async () => {
    const events = new BroadcastChannel("retrace:events");
    let reached = -1;
    for (let kills = 0; ; kills++) {
      const afterOneStep = new Promise((resolve) => {
        events.onmessage = ({ data: { type, progress } }) => {
          if (type !== "upgrading" || progress <= reached) return;
          reached = progress;
          resolve(true);
        };
      });
      const opened = chrome.runtime.sendMessage({ type: "status" }).then(({ ok }) => !ok);
      if (!(await Promise.race([afterOneStep, opened]))) return kills;
      if (await chrome.offscreen.hasDocument()) await chrome.offscreen.closeDocument();
    }
  });
  assert.ok(kills >= 2, `killed ${kills} times`);

  for (const item of shown) assert.deepEqual(await get(item), item);
  const { items, undecided } = await retrace.request("status");
  assert.deepEqual([items, undecided], [shown.length + FILLERS, hidden.length]);
  const badge = () => retrace.control.evaluate(() => chrome.action.getBadgeText({}));
  await until(async () => (await badge()) === "!", "the Trash's badge");
  const [{ ids }] = await retrace.request("trash");
  await retrace.request("restoreFromTrash", { ids });
  for (const item of hidden) assert.equal((await get(item)).text, item.text);
  await until(async () => (await badge()) === "", "the badge to go");
  const unembedded = async () => (await retrace.request("status")).unembedded === FILLERS;
  await until(unembedded, "only the fillers to lack vectors");
});

test("the settings that it had synced stay in force, and no longer follow other devices", async () => {
  const synced = { captureMode: "automatic", maxAgeDays: 1, followDeletions: false };
  await retrace.control.evaluate((set) => chrome.storage.sync.set(set), synced);
  await retrace.stopEngine();
  await retrace.stopServiceWorker();
  const { captureMode, maxAgeDays, followDeletions } = await retrace.request("configure", {
    settings: {},
  });
  assert.deepEqual([captureMode, maxAgeDays, followDeletions], ["allowList", 36500, true]);
});

test("its backup restores whole, with pages that today's built-in rules would strip", async () => {
  await retrace.request("eraseEverything");
  const page = await retrace.open("app.html#import");
  await importFiles(retrace, page, file("first-release.json", backup));
  for (const item of shown) assert.deepEqual(withoutId(await get(item)), withoutId(item));
});

test("a chat that it stored over several days follows deletions from the history", async () => {
  const { tables } = structuredClone(raw);
  const [row, chat] = Object.entries(tables.items)
    .map(([key, bytes]) => [key, JSON.parse(atob(bytes))])
    .find(([, { item }]) => item.kind === "conversation");
  const { url, title } = chat.item;
  const seen = [9, 2].map((days) => Date.now() - days * 86_400_000);
  Object.assign(chat.item, { firstSeen: seen[0], seen, tags: [], places: [{ project: 0 }] });
  tables.items[row] = btoa(
    JSON.stringify({ ...chat, spellings: [{ url, hash: 1, visited: seen[1] }] }),
  );
  await retrace.quit();
  await addToHistory(retrace.profile, [{ url, title, times: seen.map((time) => time - 60_000) }]);
  await retrace.start();
  await writeRaw(retrace, { ...raw, tables });
  await retrace.control.evaluate(() => chrome.storage.local.remove("historyConfirmedTo"));
  await retrace.request("add", { items: [{ url: "https://a.test/", title: "A change" }] });
  const marks = () => retrace.control.evaluate(() => chrome.storage.local.get());
  const { revision } = JSON.parse(atob(tables.meta.state));
  await until(async () => (await marks()).historyConfirmedTo > revision, "its visits to be found");

  const inTrash = async () => (await retrace.request("trash")).flatMap(({ ids }) => ids).length;
  const before = await inTrash();
  await retrace.control.evaluate((at) => chrome.history.deleteUrl({ url: at }), url);
  await until(async () => (await get({ url })) === null, "the chat to go");
  assert.equal(await inTrash(), before);
});
