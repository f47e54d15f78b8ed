// One profile's life: its history is copied in, followed, expired by the browser and cleared.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { assertNowhere, browsing, captured } from "../support/capture.mjs";
import { addToHistory, ageHistory } from "../support/history-file.mjs";

const DAY = 86_400_000;
const ROWS = Number(process.env.RETRACE_HISTORY_ROWS ?? 6000);
const START = Date.now();
const daysAgo = (days) => START - days * DAY;
const [GUIDE, LAPSING] = ["https://past.test/guide", "https://past.test/lapsing"];

const bulk = Array.from({ length: ROWS }, (_, n) => ({
  url: `https://site${n % 50}.test/entry/${n}`,
  title: `Entry ${n}`,
  // A restored session gives a crowd of visits one time, more than a batch of the copy holds.
  times: [n < 1200 ? daysAgo(2) : daysAgo(3 + (70 * n) / ROWS)],
}));
const named = [
  { url: LAPSING, title: "A lapsing lapwing", times: [daysAgo(88)] },
  { url: `${GUIDE}?utm_source=x`, title: "Guide", times: [daysAgo(88)] },
  { url: GUIDE, title: "Guide", times: [daysAgo(40), daysAgo(30)] },
  { url: "https://mail.google.com/mail/u/0", title: "Inbox", times: [daysAgo(5)] },
  { url: "https://secure.chase.com/balance", title: "Overdraft", times: [daysAgo(5)] },
  { url: "https://www.google.com/search?q=ocelot", title: "ocelot", times: [daysAgo(5)] },
];
const KEPT = ROWS + 3;

const retrace = await launch();
const { configure, get, visit, inHistory } = browsing(retrace);
const status = () => retrace.request("status");
const trash = () => retrace.request("trash");
const deleteUrls = (urls) =>
  retrace.control.evaluate(
    (all) => Promise.all(all.map((url) => chrome.history.deleteUrl({ url }))),
    urls,
  );
const gone = (url) => until(async () => (await get(url)) === null, `${url} to be forgotten`);

async function whileClosed(change) {
  await retrace.quit();
  await change(retrace.profile);
  await retrace.start();
}

test("the copy can be searched at once, and resumes after both workers stop", async () => {
  await retrace.onboard({});
  await whileClosed((profile) => addToHistory(profile, [...bulk, ...named]));
  await configure({ embeddingPaused: true });
  assert.equal((await status()).items, 0);

  // Holds the copy at its third batch, so that what follows does not race with it.
  const [worker] = retrace.context.serviceWorkers();
  await worker.evaluate(() => {
    const { getVisits } = chrome.history;
    chrome.history.getVisits = (query) =>
      query.url.endsWith("/entry/2500") ? new Promise(() => {}) : getVisits(query);
  });
  await configure({ history: true });
  const best = async (query) => (await retrace.request("search", { query })).hits[0]?.url;
  await until(async () => (await best("lapwing")) === LAPSING, "a match ahead of its turn");
  await retrace.request("search", { query: "overdraft" });
  await assertNowhere(retrace, "overdraft");

  const midway = await until(async () => {
    const now = await status();
    return now.items > 1200 && now;
  });
  assert.ok(midway.items < KEPT && midway.pending > 0);
  assert.ok(midway.historyCopy > 0 && midway.historyCopy < 1);
  await retrace.request("forget", { url: bulk[0].url });
  await retrace.stopEngine();
  await retrace.stopServiceWorker();
  await until(async () => (await status()).historyCopy === null, "the copy", 200_000);
  assert.equal((await status()).items, KEPT - 1);
});

test("an entry keeps its title and days, merges its spellings and obeys the rules", async () => {
  const { kind, title, seen } = await get(GUIDE);
  assert.deepEqual([kind, title, seen], ["visit", "Guide", [88, 40, 30].map(daysAgo)]);
  assert.equal((await get(named[3].url)).title, "Inbox");
  for (const word of ["overdraft", "ocelot"]) await assertNowhere(retrace, word);
  assert.deepEqual([await get(bulk[0].url), await inHistory(bulk[0].url)], [null, true]);
});

test("new visits are followed with their titles, but not during a pause", async (t) => {
  // From here the browser needs half a minute to expire what is now 91 days old.
  await whileClosed((profile) => ageHistory(profile, daysAgo(80), 3 * DAY));
  await configure({ pausedUntil: Date.now() + DAY });
  await visit(t, "https://new.test/paused", "<title>Paused</title>");
  await until(() => inHistory("https://new.test/paused"));
  await retrace.request("startedAt");
  await configure({ pausedUntil: null });

  const page = await visit(t, "https://new.test/", "<title>A new nuthatch</title>");
  await captured(retrace, "https://new.test/", (item) => item.title === "A new nuthatch");
  await page.evaluate(() => {
    history.pushState(null, "", "/routed");
    document.title = "Routed";
  });
  await captured(retrace, "https://new.test/routed", (item) => item.title === "Routed");
  assert.equal(await get("https://new.test/paused"), null);
});

test("deleting an entry forgets its page, unless the link is turned off", async (t) => {
  await retrace.onboard({ pages: true, history: true });
  const url = "https://read.test/?utm_medium=mail";
  await visit(t, url, "<p>A deleted dipper</p>");
  await captured(retrace, url);
  await deleteUrls([url]);
  await gone(url);
  await assertNowhere(retrace, "dipper");
  assert.deepEqual(await trash(), []);

  const settings = await visit(t, "app.html#settings/retention");
  const link = { name: /delete from the browser/ };
  await settings.getByRole("switch", link).click();
  await settings.getByRole("switch", { ...link, checked: false }).waitFor();
  await retrace.control.evaluate(
    (at) =>
      new Promise((resolve) => {
        chrome.history.onVisitRemoved.addListener(resolve);
        chrome.history.deleteUrl({ url: at });
      }),
    bulk[1].url,
  );
  await retrace.request("startedAt");
  await configure({ followDeletions: true });
  await deleteUrls([bulk[2].url]);
  await gone(bulk[2].url);
  assert.notEqual(await get(bulk[1].url), null);
});

test("many deletions in a row go to the Trash as one, and can be restored", async () => {
  const urls = bulk.slice(10, 22).map(({ url }) => url);
  await deleteUrls(urls);
  await gone(urls.at(-1));
  const [{ reason, ids }] = await trash();
  assert.deepEqual([reason, ids.length], ["historyDeleted", 12]);
  await retrace.request("restoreFromTrash", { ids });
  await captured(retrace, urls[0], () => true);
});

test("the browser's own 90-day expiry erases nothing", async () => {
  const expired = async () => !(await inHistory(LAPSING)) && !(await inHistory(named[1].url));
  await until(expired, "the browser to expire its history", 120_000);
  // Removals are handled in order, so the expiry has been once this one has.
  await deleteUrls([bulk[3].url]);
  await gone(bulk[3].url);
  assert.deepEqual(
    [(await get(LAPSING))?.title, (await get(GUIDE))?.title],
    [named[0].title, "Guide"],
  );
  assert.deepEqual(await trash(), []);
});

test("clearing all history spares what is older than the browser holds, and erases nothing", async (t) => {
  await retrace.request("tagItems", { ids: [(await get(GUIDE)).id], add: ["keep"], remove: [] });
  const old = { url: "https://past.test/old", title: "Old", time: daysAgo(200) };
  await retrace.request("add", { items: [old] });
  const page = await visit(t, "https://open.test/", "<p>An open osprey</p>");
  await captured(retrace, page.url());
  const before = (await status()).items;

  await retrace.control.evaluate(() => chrome.history.deleteAll());
  await gone(page.url());
  const queue = () => retrace.control.evaluate(() => chrome.storage.local.get("historyDeletions"));
  await until(async () => !(await queue()).historyDeletions, "the clearing", 120_000);
  const { hits } = await retrace.request("search", { query: "" });
  assert.deepEqual(hits.map(({ url }) => url).sort(), [GUIDE, old.url]);
  await assertNowhere(retrace, "osprey");
  assert.equal((await trash()).flatMap(({ ids }) => ids).length, before - 2);
});
