// The controls in the popup and the settings, used as a person uses them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import {
  asContentScript,
  assertNowhere,
  browsing,
  captured,
  popupOver,
} from "../support/capture.mjs";
import { allowInIncognito } from "../support/incognito.mjs";

const DAY = 86_400_000;

const retrace = await launch();
const { configure, get, visit, afterAnotherCapture, inHistory } = browsing(retrace);
await retrace.onboard({ pages: true, chats: true, history: true });

const add = (...items) => retrace.request("add", { items });
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const confirm = (page, name) => press(page.getByRole("dialog"), name);
const badge = () => retrace.control.evaluate(() => chrome.action.getBadgeText({}));
const gone = (url) => until(async () => (await get(url)) === null, `${url} to be forgotten`);

test("Forget names the locus that remains, clears the history entry, and Save now undoes it", async (t) => {
  const url = "https://birds.test/bittern";
  const page = await visit(
    t,
    `${url}?utm_source=x`,
    "<title>Bitterns</title><p>A booming bittern</p>",
  );
  await retrace.request("crystallise", { id: (await captured(retrace, url)).id });
  const { popup, strip, says } = await popupOver(retrace, t, page);
  await says("Page saved");
  await retrace.screenshot(popup, "privacy-saved");

  await press(strip, "Forget");
  await popup.getByLabel("Also delete from the browser’s history").check();
  await confirm(popup, "Forget");
  const remaining = popup.getByRole("dialog", { name: "A note still holds the text" });
  await remaining.getByRole("button", { name: "Bitterns" }).waitFor();
  assert.deepEqual([await get(url), await inHistory(page.url())], [null, false]);
  await popup.keyboard.press("Escape");
  await says("You forgot this");

  await press(strip, "Save now");
  await says("Page saved");
  assert.equal((await get(url)).text, "A booming bittern");
});

test("a pause shows on the icon, outlasts the service worker, and keeps its pages out", async (t) => {
  const before = await visit(t, "https://pause.test/before", "<p>Before the pause</p>");
  const { strip, says, choose } = await popupOver(retrace, t, before);
  await choose("Pause until I resume", "Pause");
  await says("Until you resume");
  await retrace.stopServiceWorker();
  const page = await visit(t, "https://pause.test/during", "<p>A private ptarmigan</p>");
  assert.equal(await badge(), "II");

  await press(strip, "Resume");
  await until(async () => (await badge()) === "");
  await page.evaluate(() => document.body.append("Still a ptarmigan"));
  await afterAnotherCapture(t);
  assert.equal(await get(page.url()), null);

  await choose("Pause for an hour", "Pause");
  await says(/^Until \d/);
  const { pausedUntil } = await retrace.control.evaluate(() => chrome.storage.local.get());
  assert.ok(Math.abs(pausedUntil - Date.now() - DAY / 24) < 600_000);
  await configure({ pausedUntil: Date.now() + 300 });
  await until(async () => (await badge()) === "", "the pause to end", 60_000);
});

test("Never this site offers to purge with a count, and the popup then names the rule", async (t) => {
  await add({ url: "https://sub.diary.test/old", title: "Old", text: "An old diary" });
  const page = await visit(t, "https://www.diary.test/", "<p>A new diary</p>");
  await captured(retrace, page.url());
  const { popup, says, choose } = await popupOver(retrace, t, page);
  await choose("Never this site");
  await confirm(popup, "Forget 2 items");
  await says("Skipped");
  await says("Rule: diary.test");
  await page.reload();
  await afterAnotherCapture(t);
  await assertNowhere(retrace, "diary");
});

test("rules are added, changed and removed in the settings", async (t) => {
  const url = "https://forum.test/private/1";
  await add({ url, title: "Thread", text: "A shy shrike" });
  const page = await visit(t, "app.html#settings/rules");
  await page.getByLabel("Site or path").fill("two words");
  await press(page, "Add rule");
  await page.getByText(/^The rule must be one site/).waitFor();
  await page.getByLabel("Site or path").fill("https://forum.test/private/");
  await page.getByLabel("What to keep", { exact: true }).selectOption("Title only");
  await press(page, "Add rule");
  await confirm(page, "Remove the text of 1 item");
  assert.equal((await captured(retrace, url, (item) => item.kind === "visit")).title, "Thread");
  await assertNowhere(retrace, "shrike");

  const inbox = await visit(t, "https://mail.google.com/", "<title>Inbox</title><p>A letter</p>");
  const { says } = await popupOver(retrace, t, inbox);
  await says("Title only");
  await says("Rule: mail.google.com");
  await page.getByText("Webmail", { exact: true }).click();
  await retrace.screenshot(page, "privacy-rules");
  await assertNowhere(retrace, "letter");
  await press(page, "Remove the rule for mail.google.com");
  await page.getByText("Removed the rule").waitFor();
  await inbox.reload();
  await captured(retrace, inbox.url(), "A letter");
});

test("in manual mode tagging a page saves it, and in allow-list mode allowing its site does", async (t) => {
  const settings = await visit(t, "app.html#settings/sources");
  const mode = settings.getByLabel("Save pages and chats");
  await mode.selectOption("Only when I ask");
  await settings.getByText(/^Nothing is saved, history included/).waitFor();
  const page = await visit(t, "https://tagged.test/", "<p>For later</p>");
  const manual = await popupOver(retrace, t, page);
  await manual.says("Saving only when you ask");
  assert.equal(await get(page.url()), null);
  await manual.choose("Tag this page");
  await manual.popup.getByRole("dialog").getByRole("combobox").fill("later");
  await manual.popup.keyboard.press("Enter");
  await captured(
    retrace,
    page.url(),
    (item) => item.tags[0] === "later" && item.text === "For later",
  );

  await mode.selectOption("On allowed sites only");
  await settings.getByText(/^Only sites with/).waitFor();
  const listed = await visit(t, "https://listed.test/", "<p>First</p>");
  const allowList = await popupOver(retrace, t, listed);
  await allowList.says("Not on your allow list");
  await allowList.choose("Allow this site");
  await allowList.says("Page saved");
  await visit(t, "https://listed.test/next", "<p>Second</p>");
  await captured(retrace, "https://listed.test/next");
  await configure({ captureMode: "automatic" });
});

test("keys in a page's text and credentials in its address are not stored", async (t) => {
  const key = `sk-ant-${"q7Zr2Lm9Xc".repeat(5)}`;
  const url = "https://keys.test/?page=2";
  await visit(t, `${url}&access_token=hunter2`, `<pre>KEY="${key}"\nsk_count = 3</pre>`);
  const item = await captured(retrace, url);
  assert.deepEqual([item.url, item.text], [url, 'KEY="[secret removed]"\nsk_count = 3']);
});

test("forgetting a search's hits starts with those found only by meaning unticked", async (t) => {
  const [byWords, spared, byMeaning] = ["a", "b", "c"].map((path) => `https://pets.test/${path}`);
  await add(
    { url: byWords, title: "Puppy training", text: "Teach a puppy to sit and stay." },
    { url: spared, title: "Puppy food", text: "What a puppy should eat." },
    { url: byMeaning, title: "Young dogs", text: "Raising a newborn dog through its first weeks." },
  );
  await retrace.settled();
  const page = await visit(t, "app.html#search?q=puppy");
  await page.getByRole("button", { name: /^Show \d+ weak match/ }).click();
  await page.getByText("Young dogs").first().waitFor();
  await page.getByRole("button", { name: "Actions for this list" }).click();
  await page.getByRole("menuitem", { name: /^Forget/ }).click();
  const row = (name) => page.getByRole("dialog").getByRole("checkbox", { name });
  assert.equal(await row(/Young dogs.*found only by meaning/).isChecked(), false);
  await page.getByText(/^2 of \d+ ticked/).waitFor();
  await retrace.screenshot(page, "privacy-forget");
  await row(/Puppy food/).uncheck();
  await confirm(page, "Forget 1 item");
  await gone(byWords);
  assert.ok((await get(spared)) && (await get(byMeaning)) && !(await inHistory(byWords)));
  await configure({ embeddingPaused: true });
});

test("a site, a range of days and everything past an age are forgotten from the settings", async (t) => {
  const entry = (url, time) => ({ url, title: url, time, text: "text" });
  const many = Array.from({ length: 130 }, (_, n) => entry(`https://docs.many.test/${n}`));
  const [inRange, after] = [5, 6].map((day) =>
    entry(`https://days.test/${day}`, new Date(2020, 2, day, 23).getTime()),
  );
  await add(...many, inRange, after);
  const page = await visit(t, "app.html#settings/storage");
  await page
    .getByText(/^[\d.]+ [kM]B$/)
    .first()
    .waitFor();
  await retrace.screenshot(page, "privacy-storage");

  await page.getByLabel("Forget a site").fill("https://many.test/any");
  await press(page, "Review…");
  await press(page, "Next page");
  await page.getByRole("checkbox", { name: `${many[0].url} ` }).uncheck();
  await confirm(page, "Forget 129 items");
  await gone(many[1].url);
  assert.notEqual(await get(many[0].url), null);

  await press(page, "Choose a range");
  await page.getByRole("menuitem", { name: /^Between/ }).click();
  await page.getByLabel("First day").fill("2020-03-01");
  await page.getByLabel("Last day").fill("2020-03-05");
  await confirm(page, "Review…");
  await confirm(page, "Forget 1 item from that time");
  await gone(inRange.url);

  await page.getByRole("link", { name: "Retention" }).click();
  await page.getByLabel("Age limit").selectOption("1 year");
  await page.getByText("1 item is older than that").waitFor();
  await confirm(page, "Move 1 item to the Trash");
  await gone(after.url);
  await page.getByText("It holds 1 item.").waitFor();
  assert.notEqual(await get(many[0].url), null);
});

test("a forgotten page stays out of search, storage and export after a restart", async (t) => {
  const url = "https://go.test/go?rd=https%3A%2F%2Fexample.test%2Fa";
  await visit(t, url, "<title>marmot</title><p>marmot</p>");
  await captured(retrace, url);
  const records = () =>
    retrace.control.evaluate(async () => {
      const read = (request) =>
        new Promise((resolve) =>
          request.addEventListener("success", () => resolve(request.result)),
        );
      const database = await read(indexedDB.open("retrace"));
      const stores = [...database.objectStoreNames].map((name) =>
        database.transaction(name).objectStore(name),
      );
      const all = await Promise.all(
        stores.flatMap((store) => [read(store.getAllKeys()), read(store.getAll())]),
      );
      database.close();
      return new Blob(all.flat(2)).text();
    });
  assert.match(await records(), /marmot/);
  await retrace.request("forget", { url });
  await retrace.quit();
  await retrace.start();
  await assertNowhere(retrace, "marmot");
  assert.doesNotMatch(await records(), /marmot|go\.test/);
});

test("erasing everything empties the archive, and an open tab does not refill it", async (t) => {
  const open = await visit(t, "https://open.test/", "<p>An open osprey</p>");
  await captured(retrace, open.url());
  const page = await visit(t, "app.html#settings/storage");
  await press(page, "Erase everything…");
  await page.getByLabel(/^I understand/).check();
  await confirm(page, "Erase everything");
  await page.getByText("Everything was erased").waitFor();
  const again = { type: "capturePage", url: open.url(), title: "", text: "osprey" };
  const openedAt = await open.evaluate(() => Math.floor(performance.timeOrigin));
  await asContentScript(retrace, open, { ...again, openedAt });
  assert.equal((await retrace.request("status")).items, 0);
  await afterAnotherCapture(t);
  assert.equal((await retrace.request("status")).items, 1);
});

test("an incognito tab is never stored, even when Retrace is allowed there", async (t) => {
  await allowInIncognito(retrace);

  const url = "https://secret.test/";
  retrace.sites.serve(url, "<title>ocelot</title><p>ocelot</p>");
  const { tabs } = await retrace.control.evaluate(
    (at) => chrome.windows.create({ url: at, incognito: true }),
    url,
  );
  const tabId = tabs[0].id;
  const tab = () => retrace.control.evaluate((id) => chrome.tabs.get(id), tabId);
  await until(async () => (await tab()).title === "ocelot");
  const capture = { type: "capturePage", url, title: "", text: "ocelot", openedAt: Date.now() };
  const [{ result }] = await retrace.control.evaluate(
    (injection) =>
      chrome.scripting.executeScript({
        ...injection,
        func: (sent) => chrome.runtime.sendMessage(sent),
      }),
    { target: { tabId }, args: [capture] },
  );
  const neverKept = { item: null, skipped: { reason: "neverKept" } };
  assert.deepEqual(
    [result.value, await retrace.request("saveNow", { tabId })],
    [neverKept, neverKept],
  );
  await afterAnotherCapture(t);
  await assertNowhere(retrace, "ocelot");
});
