// Deleting from the browser's history, with pages and chats on and the history source off.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { extensionDir } from "../../scripts/support/paths.ts";
import { launch, until } from "../support/browser.mjs";
import { asContentScript, assertNowhere, browsing, captured, textOf } from "../support/capture.mjs";
import { serveChat } from "../support/chat-mock.mjs";
import { addToHistory, removeFromHistory } from "../support/history-file.mjs";

const DAY = 86_400_000;

// A copy of the build, whose engine one test breaks.
const extension = mkdtempSync(join(tmpdir(), "retrace-build-"));
cpSync(extensionDir, extension, { recursive: true });
const retrace = await launch({ extension });
after(() => rmSync(extension, { recursive: true }));
const { configure, get, visit } = browsing(retrace);
await retrace.onboard({ pages: true, chats: true });
await configure({ embeddingPaused: true });

const trash = () => retrace.request("trash");
const gone = (url) => until(async () => (await get(url)) === null, `${url} to go`);
const waiting = async () =>
  (await retrace.control.evaluate(() => chrome.storage.local.get())).historyDeletions ?? [];

/** Calls `chrome.history[method]` for each argument, and waits until the deletion is queued. */
async function startDeleting(method, ...all) {
  await retrace.control.evaluate(
    ([name, args]) =>
      new Promise((resolve) => {
        chrome.storage.local.onChanged.addListener((it) => it.historyDeletions && resolve());
        for (const arg of args) chrome.history[name](...(arg ? [arg] : []));
      }),
    [method, all],
  );
}

async function deleteWith(method, ...all) {
  await startDeleting(method, ...all);
  await until(async () => (await waiting()).length === 0, "the deletion to be followed");
}

const deleteSince = (startTime) => deleteWith("deleteRange", { startTime, endTime: Date.now() });
const deleteUrls = (...urls) => deleteWith("deleteUrl", ...urls.map((url) => ({ url })));

async function read(t, url, text) {
  const page = await visit(t, url, `<title>Birds</title><p>${text}</p>`);
  await captured(retrace, url, text);
  await page.close();
}

/** For each address that can be looked up, what the engine knows of its loads in the history. */
async function ties() {
  const records = await retrace.control.evaluate(async () => {
    const answer = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await answer(indexedDB.open("retrace"));
    const items = await answer(database.transaction("items").objectStore("items").getAll());
    database.close();
    return items.map((bytes) => new TextDecoder().decode(bytes));
  });
  return records
    .flatMap((record) => JSON.parse(record).spellings ?? [])
    .flatMap(({ url, readings = [] }) => (url ? readings.map(([, , tie]) => ({ url, tie })) : []));
}

/** Leaves only what was stored to go by, and not the service worker's memory of recent visits. */
async function afterConfirming() {
  await until(async () => (await ties()).every(({ tie }) => tie !== "unasked"));
  await retrace.stopServiceWorker();
}

test("deleting the last hour takes the text and the turns of that hour, and leaves the older", async (t) => {
  const [page, fresh] = ["https://birds.test/revisited", "https://birds.test/fresh"];
  const setup = { layout: "claude", id: "held", turns: ["Name a wader", "<p>A curlew.</p>"] };
  const chat = serveChat(retrace.sites, setup);
  await read(t, page, "An old oriole");
  const earlier = await visit(t, chat);
  await captured(retrace, chat, "curlew");
  await earlier.close();

  const hourBegan = Date.now();
  await read(t, page, "A new nightjar");
  await read(t, fresh, "A fresh fulmar");
  await (await visit(t, chat)).evaluate(() => mock.ask("And a petrel?", "A storm"));
  await captured(retrace, chat, "petrel");
  await afterConfirming();
  await deleteSince(hourBegan);

  assert.equal(textOf(await get(page)), "An old oriole");
  assert.equal(textOf(await get(chat)), "Name a wader\nA curlew.");
  assert.deepEqual([await get(fresh), await trash()], [null, []]);
  for (const word of ["nightjar", "fulmar", "petrel"]) await assertNowhere(retrace, word);
});

test("a deletion that names no address is found, even straight after the reading", async (t) => {
  const url = "https://birds.test/unnamed";
  await read(t, url, "A first finch");
  const hourBegan = Date.now();
  await read(t, url, "A second siskin");
  await deleteSince(hourBegan);
  assert.equal(textOf(await get(url)), "A first finch");
});

test("an entry is forgotten at once, also a chat or one with a credential in its address", async (t) => {
  const chat = serveChat(retrace.sites, { layout: "claude", id: "one", turns: ["A twite?"] });
  const signed = "https://birds.test/signed?access_token=hunter2";
  await visit(t, chat);
  await captured(retrace, chat);
  await read(t, signed, "A signed snipe");
  await afterConfirming();
  await deleteUrls(chat, signed);
  assert.deepEqual([await get(chat), await get(signed), await trash()], [null, null, []]);
});

test("what the browser never recorded or lost by itself stays, as does all with the link off", async (t) => {
  const [unrecorded, lost, unlinked, other] = ["never", "lost", "unlinked", "other"].map(
    (path) => `https://stays.test/${path}`,
  );
  const page = await visit(t, other, "<p>Another auk</p>");
  const capture = { url: unrecorded, title: "", text: "A rail", openedAt: Date.now() };
  await asContentScript(retrace, page, { type: "capturePage", ...capture });
  await Promise.all([unrecorded, other].map((url) => captured(retrace, url)));
  await read(t, unlinked, "An unlinked uria");
  await read(t, lost, "A lost loon");
  await afterConfirming();
  await retrace.quit();
  await removeFromHistory(retrace.profile, lost);
  await retrace.start();
  await until(async () => (await ties()).some(({ url, tie }) => url === lost && tie === "lost"));

  await configure({ followDeletions: false });
  await deleteUrls(unlinked);
  await configure({ followDeletions: true });
  await deleteUrls(other);
  assert.equal(await get(other), null);
  for (const url of [unrecorded, lost, unlinked]) assert.notEqual(await get(url), null, url);
});

test("a deletion made while the engine cannot start waits on disk, without its address", async (t) => {
  const [url, revisited] = ["https://down.test/dunlin", "https://down.test/again"];
  await read(t, url, "A dunlin");
  await read(t, revisited, "A knot");
  await afterConfirming();
  const script = join(extension, "engine-worker.js");
  const working = readFileSync(script);
  writeFileSync(script, "throw new Error('broken')");
  await retrace.stopEngine();
  await startDeleting("deleteUrl", { url }, { url: revisited });
  await until(async () => (await waiting()).length === 2);
  await retrace.quit();

  const storage = join(retrace.profile, "Default/Local Extension Settings", retrace.id);
  const onDisk = readdirSync(storage).map((name) => readFileSync(join(storage, name), "latin1"));
  assert.match(onDisk.join(), /historyDeletions/);
  assert.doesNotMatch(onDisk.join(), /down\.test/);
  await addToHistory(retrace.profile, [{ url: revisited, title: "Again", times: [Date.now()] }]);
  writeFileSync(script, working);
  await retrace.start();
  await gone(url);
  await assertNowhere(retrace, "knot");
  await configure({ history: true });
  await captured(retrace, revisited, (item) => item.title === "Again");
  await configure({ history: false });
});

test("deleting the last hour leaves an older title-only visit, and a copy that is months old", async (t) => {
  const [listed, archived] = ["https://older.test/listed", "https://older.test/archived"];
  const [lastWeek, january] = [7, 200].map((days) => Date.now() - days * DAY);
  await retrace.quit();
  await addToHistory(retrace.profile, [{ url: listed, title: "Birds", times: [lastWeek] }]);
  await retrace.start();
  await configure({ history: true });
  await captured(retrace, listed, ({ kind }) => kind === "visit");
  const items = [{ url: archived, title: "Winter", text: "A winter brambling", time: january }];
  await retrace.request("add", { items });

  const hourBegan = Date.now();
  await read(t, listed, "A late linnet");
  await read(t, archived, "A summer serin");
  await afterConfirming();
  await deleteSince(hourBegan);
  await configure({ history: false });

  const left = async (url) => {
    const item = await get(url);
    return [item.kind, item.title, textOf(item), item.seen];
  };
  assert.deepEqual(await left(listed), ["visit", "Birds", "", [lastWeek]]);
  assert.deepEqual(await left(archived), ["page", "Winter", "A winter brambling", [january]]);
  assert.deepEqual(await trash(), []);
  for (const word of ["linnet", "serin"]) await assertNowhere(retrace, word);
});

test("clearing all moves what the browser held to the Trash, where it waits, and spares older and kept reading", async (t) => {
  const [recent, old, saved, spurned] = ["recent", "old", "saved"]
    .map((path) => `https://cleared.test/${path}`)
    .concat("https://spurned.test/");
  const january = {
    url: old,
    title: "Old",
    text: "A winter waxwing",
    time: Date.now() - 300 * DAY,
  };
  await retrace.request("add", { items: [january] });
  await read(t, old, "A summer swift");
  await read(t, recent, "A recent robin");
  await read(t, spurned, "A spurned skua");
  await read(t, saved, "A saved stork");
  await retrace.request("tagItems", { ids: [(await get(saved)).id], add: ["keep"], remove: [] });

  await deleteWith("deleteAll", null);
  assert.deepEqual([await get(recent), textOf(await get(old))], [null, "A winter waxwing"]);
  assert.equal(textOf(await get(saved)), "A saved stork");
  const [group, ...others] = await trash();
  assert.deepEqual([group.reason, group.expiresAt, others], ["historyDeleted", null, []]);

  // A week on, and then a year, the engine has done its clean-ups: the age limit's shows that.
  const lapsed = { url: "https://lapsed.test/", title: "Lapsed", time: Date.now() - 4000 * DAY };
  await retrace.quit();
  await retrace.start();
  await configure({ maxAgeDays: 3650 });
  for (const days of [8, 366]) {
    const url = `${lapsed.url}${days}`;
    await retrace.request("add", { items: [{ ...lapsed, url }] });
    const later = `globalThis.realNow ??= Date.now; Date.now = () => realNow() + ${days * DAY}; 0`;
    // Both clocks, or the engine would take each request to be long overdue.
    await retrace.context.serviceWorkers()[0].evaluate(later);
    await retrace.inEngine(later);
    await retrace.request("add", { items: [{ url: `${url}/today`, title: "Today" }] });
    await gone(url);
    assert.deepEqual((await trash()).find(({ reason }) => reason === group.reason).ids, group.ids);
  }
  await configure({ maxAgeDays: null });
  const aged = (await trash()).filter(({ reason }) => reason === "agedOut");
  await retrace.request("restoreFromTrash", { ids: aged.flatMap(({ ids }) => ids) });
  await retrace.quit();
  await retrace.start();

  const site = { filter: { site: "spurned.test" }, allReading: true };
  const { candidates } = await retrace.request("previewForget", site);
  await retrace.request("forgetItems", { ids: candidates.map(({ id }) => id) });
  await retrace.request("restoreFromTrash", { ids: (await trash())[0].ids });
  assert.deepEqual([textOf(await get(recent)), await get(spurned)], ["A recent robin", null]);

  // What was restored is missing from the browser, and must not go with the next deletion.
  await read(t, "https://cleared.test/next", "A next noddy");
  await deleteUrls("https://cleared.test/next");
  assert.deepEqual([textOf(await get(recent)), await trash()], ["A recent robin", []]);
});
