// The Trash, and getting things back from it or from a backup, as a person does.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { browsing, captured } from "../support/capture.mjs";
import { audit, becomes, button, openedBy } from "../support/library.mjs";
import { download, file, importFiles } from "../support/transfer.mjs";

const DAY = 86_400_000;

const retrace = await launch();
const { configure, get, visit } = browsing(retrace);
await retrace.onboard({ pages: true });
await configure({ embeddingPaused: true });
const tab = await retrace.open("app.html");

const go = (hash) => tab.goto(retrace.url(`app.html#${hash}`));
const confirm = (name) => button(tab.getByRole("dialog"), name).click();
const undo = () => button(tab, "Undo").click();
const counts = async () => {
  const { items, trashed } = await retrace.request("status");
  return { items, trashed };
};
const pages = (site, count, time = Date.now() - DAY) =>
  Array.from({ length: count }, (_, n) => ({
    url: `https://${site}/${n}`,
    title: `Page ${n} of ${site}`,
    text: "Some text",
    time: time - n,
  }));

async function projectOf(name, items) {
  const { id } = await retrace.request("createProject", { name });
  await configure({ activeProject: id });
  await retrace.request("add", { items });
  return id;
}

const deleteProject = (id) => retrace.request("deleteProject", { id, moveTo: null });

async function backUp(name) {
  await go("settings/backup");
  return file(name, (await download(tab, button(tab, "Download a backup"))).bytes);
}

beforeEach(async () => {
  await configure({ maxAgeDays: null });
  await retrace.request("eraseEverything");
  await go("search");
  await tab.reload();
  await tab.getByText("Nothing here yet").waitFor();
});

test("the Trash shows once it holds something, and says why and for how long", async (t) => {
  assert.equal(await tab.getByRole("link", { name: /^Trash/ }).count(), 0);
  await retrace.request("add", { items: pages("old.test", 2, Date.now() - 200 * DAY) });
  await configure({ maxAgeDays: 90 });
  await tab.getByRole("link", { name: "Trash 2" }).waitFor();
  assert.equal(await button(tab, "Open the Trash").count(), 0);

  await deleteProject(await projectOf("Trip", pages("trip.test", 3)));
  const [popup, panel] = [await visit(t, "popup.html"), await visit(t, "panel.html")];
  const waiting = "3 items are waiting in the Trash. They are not erased until you say so.";
  for (const page of [tab, popup, panel]) await page.getByText(waiting).waitFor();
  await audit(popup, "popup with items in the Trash");
  assert.match(await openedBy(retrace, () => button(popup, "Open the Trash").click()), /#trash$/);

  await go("settings/retention");
  await tab.getByText("It holds 5 items.").waitFor();
  await audit(tab, "retention");
  await tab.getByRole("link", { name: "Open the Trash" }).click();
  const deleted = tab.getByRole("region", { name: "From a deleted project" });
  await deleted.getByText(/^3 items · Today.*Kept until you decide$/).waitFor();
  await deleted.getByText("Page 2 of trip.test").waitFor();
  const aged = tab.getByRole("region", { name: "Older than your age limit" });
  await aged.getByText(/To be erased: /).click();
  await aged.getByText("Page 1 of old.test").waitFor();
  await audit(tab, "trash");

  await button(tab, "Restore all 5").dblclick();
  await tab.getByText("Restored 5 items").waitFor();
  await tab.getByText("The Trash is empty").waitFor();
  await popup.getByText(waiting).waitFor({ state: "detached" });
  assert.deepEqual(await counts(), { items: 5, trashed: 0 });
});

test("ticked rows and a whole group are restored or forgotten, a page at a time, with Undo", async () => {
  const items = pages("trip.test", 230);
  await deleteProject(await projectOf("Trip", items));
  await go("trash");
  const tick = (n) => tab.getByRole("checkbox", { name: `Page ${n} of` }).check();
  await tick(1);
  assert.equal(await tab.getByRole("checkbox").count(), 100);
  await button(tab, "Next page").click();
  await tick(150);
  await button(tab, "Restore 2 ticked").click();
  await tab.getByText("0 of 228 ticked").waitFor();
  assert.ok((await get(items[1].url)) && (await get(items[150].url)));

  await tick(151);
  await button(tab, "Forget 1 ticked…").click();
  await confirm("Forget 1 item");
  await button(tab, "Forget 227 items…").click();
  await confirm("Forget 227 items");
  await tab.getByText("The Trash is empty").waitFor();
  await undo();
  await tab.getByText("0 of 227 ticked").waitFor();
  assert.deepEqual(await counts(), { items: 2, trashed: 227 });
});

test("a site that is forgotten after clearing history does not come back with Restore", async (t) => {
  const [secret, other] = ["https://secret.test/a", "https://other.test/a"];
  for (const url of [secret, other]) {
    const page = await visit(t, url, `<title>${url}</title><p>Read at ${url}</p>`);
    await captured(retrace, url);
    await page.close();
  }
  await retrace.control.evaluate(() => chrome.history.deleteAll());
  await becomes(counts, { items: 0, trashed: 2 });

  await go("settings/storage");
  await tab.getByLabel("Forget a site").fill("secret.test");
  await button(tab, "Review…").click();
  await tab.getByRole("checkbox", { name: /secret\.test.*in the Trash/ }).waitFor();
  await confirm("Forget 1 item");
  await button(tab, "Open the Trash").click();
  const group = tab.getByRole("region", { name: "Deleted from the browser’s history" });
  await button(group, "Restore 1 item").click();
  await becomes(counts, { items: 1, trashed: 0 });
  assert.deepEqual([await get(secret), (await get(other)).url], [null, other]);
});

test("a restore names what was forgotten since the backup, and brings back only what is ticked", async () => {
  const locus = await retrace.request("saveLocus", { title: "Packing list", text: "A tent" });
  const trip = pages("trip.test", 2);
  const project = await projectOf("Trip", trip);
  const backup = await backUp("before.json");
  await retrace.request("forgetItems", { ids: [locus.id] });
  await deleteProject(project);
  await retrace.request("emptyTrash", { ids: (await retrace.request("trash"))[0].ids });

  await go("import");
  await importFiles(retrace, tab, backup);
  const offer = tab.getByRole("region", { name: "Forgotten since this backup" });
  await offer.getByText("0 of 3 ticked").waitFor();
  assert.deepEqual(await counts(), { items: 0, trashed: 0 });
  await offer.getByRole("checkbox", { name: "Packing list" }).check();
  await offer.getByRole("checkbox", { name: "Page 0 of" }).check();
  await audit(tab, "forgotten since the backup");
  await button(offer, "Bring back 2 items").click();
  await offer.getByText("0 of 1 ticked").waitFor();
  assert.equal((await until(() => get(locus.url))).text, "A tent");
  assert.deepEqual(await counts(), { items: 2, trashed: 0 });

  await retrace.stopEngine();
  await tab.reload();
  await tab.getByText(/Choose this backup again/).waitFor();
});

test("a restore says how many items its rules sent to the Trash", async (t) => {
  await retrace.request("setRule", { pattern: "diary.test", level: "nothing" });
  const backup = await backUp("strict.json");
  await retrace.request("eraseEverything");
  await captured(retrace, (await visit(t, "https://diary.test/", "<p>Dear diary</p>")).url());
  await go("import");
  const [report] = await importFiles(retrace, tab, backup);
  assert.match(report, /1 item that was here.*waits in the Trash/);
  await go("trash");
  await tab.getByRole("region", { name: "Excluded by a backup that you restored" }).waitFor();
});
