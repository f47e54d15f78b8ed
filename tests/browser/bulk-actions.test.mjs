// An action touches exactly what is shown, gives the count first, and can be undone.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { launch } from "../support/browser.mjs";
import { browsing, captured, popupOver } from "../support/capture.mjs";
import { audit, becomes, box, button, choose, row, search, titles } from "../support/library.mjs";
import { download } from "../support/transfer.mjs";

const DAY = 86_400_000;

const retrace = await launch();
const { configure, get, visit, inHistory, afterAnotherCapture } = browsing(retrace);
await retrace.onboard({ pages: true });
await configure({ embeddingPaused: true });
const tab = await retrace.open("app.html");

const add = (...items) => retrace.request("add", { items });
const go = (hash) => tab.goto(retrace.url(`app.html#${hash}`));
const confirm = (name, page = tab) => button(page.getByRole("dialog"), name).click();
const undo = () => button(tab, "Undo").click();
const tick = (title) => row(tab, title).locator(".row-lead").click();
const page = (name, more) => ({ url: `https://a.test/${name}`, title: name, text: name, ...more });
const chat = (name) => ({
  url: `https://claude.ai/chat/${name}`,
  title: name,
  turns: [{ role: "user", text: "otter" }],
});

async function stored() {
  const { hits } = await retrace.request("search", { query: "", limit: 100 });
  return hits.map(({ title }) => title).toSorted();
}

async function newProject(name) {
  const { id } = await retrace.request("createProject", { name });
  await configure({ activeProject: id });
  await button(tab, name).waitFor();
  return id;
}

async function listMenu(label) {
  await button(tab, "Actions for this list").click();
  await choose(tab, label);
}

beforeEach(async () => {
  await configure({ maxAgeDays: null });
  await retrace.request("eraseEverything");
  await go("search");
  await tab.reload();
  await tab.getByText("Nothing here yet").waitFor();
});

test("Forget what is listed stays in the project in view, for chats, loci and hits", async () => {
  await add(chat("Home"));
  await retrace.request("saveLocus", { title: "Home note", text: "otter" });
  await newProject("Work");
  await add(chat("Work1"), chat("Work2"), page("otter"));
  await retrace.request("saveLocus", { title: "Work note", text: "otter" });

  for (const [view, listed, label] of [
    ["kind=conversation", ["Work1", "Work2"], "Forget 2 items"],
    ["kind=locus", ["Work note"], "Forget 1 item"],
    ["q=otter", ["otter"], "Forget 1 item"],
  ]) {
    await go(`search?${view}`);
    await becomes(async () => (await titles(tab)).toSorted(), listed);
    await listMenu("Forget what is listed…");
    await confirm(label);
    await becomes(() => titles(tab), []);
  }
  assert.deepEqual(await stored(), ["Home", "Home note"]);
});

test("forgetting or exporting a search takes the hits on show, and the rest only if asked", async () => {
  await add(...Array.from({ length: 45 }, (_, n) => page(`vole-${n}`)));
  await search(tab, "vole");
  const shown = (await titles(tab)).toSorted();
  assert.equal(shown.length, 30);
  await listMenu("Export what is listed…");
  await tab.getByText("It will hold 30 items.").waitFor();
  await tab.getByText("JSON", { exact: true }).click();
  const { items } = JSON.parse((await download(tab, button(tab, "Export"))).bytes);
  assert.deepEqual(items.map(({ title }) => title).toSorted(), shown);

  await listMenu("Forget what is listed…");
  await button(tab, "Forget 30 items").waitFor();
  await tab.getByRole("checkbox", { name: `${shown[0]} ` }).uncheck();
  await audit(tab, "forget the hits on show");
  await button(tab, "List them all").click();
  await confirm("Forget 44 items");
  await becomes(stored, [shown[0]]);
});

for (const [list, view] of Object.entries({ timeline: "", search: "&q=bird" })) {
  test(`rows that leave the ${list} leave the selection too`, async () => {
    const names = ["Auk", "Crane", "Dipper", "Egret", "Finch"];
    await add(...names.map((name) => page(name, { tags: ["later"], text: "bird" })));
    await go(`search?tag=later${view}`);
    await button(tab, "Remove filter: later").waitFor();
    for (const name of names.slice(0, 3)) await tick(name);
    await tab.getByText("3 selected").waitFor();
    await button(tab, "Tags").click();
    await tab.getByRole("option", { name: "later", exact: true, checked: true }).click();
    await tab.getByText("Took “later” off 3 items").waitFor();
    await button(tab, "Done").click();
    await row(tab, "Auk").waitFor({ state: "detached" });
    await tick("Egret");
    await tab.getByText("1 selected").waitFor();
    await tab.getByRole("button", { name: /^Actions Ctrl/ }).click();
    await choose(tab, "Forget…");
    await confirm("Forget");
    await becomes(stored, ["Auk", "Crane", "Dipper", "Finch"]);
  });
}

test("with an age limit, deleting a tag or a room gives the count and erases nothing", async () => {
  const time = Date.now() - 200 * DAY;
  await add(page("Tagged", { time, tags: ["keep"] }));
  const project = await newProject("Work");
  await add(page("Tagged too", { time, tags: ["keep"] }), page("Shelved", { time }));
  const { id: room } = await retrace.request("createRoom", { project, name: "Attic" });
  const { id } = await get("https://a.test/Shelved");
  await retrace.request("assignRoom", { ids: [id], project, room });
  await configure({ maxAgeDays: 90 });

  for (const [name, effect] of [
    ["keep", /^The tag is taken off 2 items/],
    ["Attic", /^Its 1 item stays/],
  ]) {
    await tab.locator(".shelf .nav-item", { hasText: name }).click({ button: "right" });
    await choose(tab, "Delete…");
    await tab.getByText(effect).waitFor();
    await tab.getByText(/counts its 90 days from today/).waitFor();

    await confirm("Delete");
    await tab.locator(".shelf", { hasText: name }).waitFor({ state: "detached" });
  }
  // Once this one has gone, the age limit has been over the others too.
  await add(page("Unloved", { time }));
  await becomes(async () => (await retrace.request("status")).trashed, 1);
  assert.deepEqual(await stored(), ["Shelved", "Tagged", "Tagged too"]);
});

test("forgetting a time leaves what was read at other times, and says so", async (t) => {
  const url = "https://a.test/twice";
  await add({ url, title: "Twice", text: "The January text", time: Date.now() - 40 * DAY });
  const open = await visit(t, url, "<title>Twice</title><p>What it says today</p>");
  await captured(retrace, url, (item) => JSON.stringify(item).includes("says today"));
  await open.close();
  await add(page("Once"));
  await retrace.request("saveLocus", { title: "Note", text: "Mine" });

  await go("settings/storage");
  await button(tab, "Choose a range").click();
  await choose(tab, "The last hour");
  await tab.getByText(/^Only what you read since/).waitFor();
  await tab.getByRole("checkbox", { name: /^Twice.*other times stay/ }).waitFor();
  await audit(tab, "forget a time");
  await confirm("Forget 2 items from that time");
  await tab.getByText("Forgot 2 items from that time").waitFor();
  assert.deepEqual(await stored(), ["Note", "Twice"]);
  const { text, copies } = await get(url);
  assert.deepEqual([text, copies], ["The January text", undefined]);
});

test("only the latest action offers Undo, by button or key, and typing keeps its own undo", async () => {
  await add(page("Auk"), page("Crane"));
  const tagsOfAuk = async () => (await get("https://a.test/Auk")).tags;
  await row(tab, "Auk").click({ button: "right" });
  await choose(tab, "Tags…");
  for (const tag of ["first", "second"]) {
    await tab.getByRole("combobox").fill(tag);
    await tab.keyboard.press("Enter");
    await tab.getByText(`Tagged 1 item “${tag}”`).waitFor();
  }
  await undo();
  await becomes(tagsOfAuk, ["first"]);
  await button(tab, "Done").click();

  async function forget(title) {
    await row(tab, title).click({ button: "right" });
    await choose(tab, "Forget…");
    await confirm("Forget");
    await row(tab, title).waitFor({ state: "detached" });
    await box(tab).focus();
  }
  await forget("Auk");
  await tab.keyboard.press("Control+z");
  await tab.getByText("Undone").waitFor();
  assert.deepEqual(await tagsOfAuk(), ["first"]);

  await forget("Crane");
  await tab.keyboard.type("x");
  await tab.keyboard.press("Control+z");
  await becomes(() => box(tab).inputValue(), "");
  assert.deepEqual([await stored(), await button(tab, "Undo").count()], [["Auk"], 1]);
});

test("a move, leaving rooms in two projects and a deleted project are each undone", async () => {
  await add(page("Auk"));
  const { id } = await get("https://a.test/Auk");
  const work = await newProject("Work");
  for (const project of [0, work]) {
    const { id: room } = await retrace.request("createRoom", { project, name: `Room ${project}` });
    await retrace.request("assignRoom", { ids: [id], project, room });
  }
  const places = async () => (await get("https://a.test/Auk")).places;
  const before = await places();
  async function undoes(message) {
    await tab.getByText(message).waitFor();
    assert.notDeepEqual(await places(), before);
    await undo();
    await becomes(places, before);
  }

  await row(tab, "Auk").click({ button: "right" });
  await choose(tab, "Move to project", "Personal");
  await undoes("Moved 1 item to Personal");

  await tab.locator(".project-menu").click();
  await choose(tab, "Delete project…");
  await confirm("Delete");
  await undoes("Deleted “Work”, which held 1 item");
  await button(tab, "Work").click();
  await choose(tab, "All projects");

  await row(tab, "Room 0").click({ button: "right" });
  await choose(tab, "Put in room", "Take out of its room");
  await undoes("Took it out of its room");
});

test("in the popup, Undo works over the dialog about loci, but not on the browser's history", async (t) => {
  const url = "https://birds.test/bittern";
  const open = await visit(t, url, "<title>Bitterns</title><p>A booming bittern</p>");
  await retrace.request("crystallise", { id: (await captured(retrace, url)).id });
  const { popup, strip, says } = await popupOver(retrace, t, open);
  await button(strip, "Forget").click();
  await popup.getByLabel("Also delete from the browser’s history").check();
  await confirm("Forget", popup);
  const remaining = popup.getByRole("dialog", { name: "A note still holds the text" });
  await remaining.getByText("Undo does not bring back the browser’s history.").waitFor();
  await retrace.screenshot(popup, "undo-over-loci");
  await button(popup, "Undo").click();
  await remaining.waitFor({ state: "detached" });
  await says("Page saved");

  // Once a later deletion has been followed, the news of that one has arrived too.
  const later = "https://birds.test/later";
  const other = await visit(t, later, "<p>Later</p>");
  await captured(retrace, later);
  await other.close();
  await afterAnotherCapture(t);
  await retrace.control.evaluate((at) => chrome.history.deleteUrl({ url: at }), later);
  await becomes(() => get(later), null);
  assert.deepEqual([(await get(url))?.text, await inHistory(url)], ["A booming bittern", false]);
});

test("a new rule lists what it would remove, and spares what is unticked", async () => {
  await add(page("Auk"), page("Crane"), page("Dipper"));
  await go("settings/rules");
  await tab.getByLabel("Site or path").fill("a.test");
  await button(tab, "Add rule").click();
  await tab.getByRole("checkbox", { name: /^Crane/ }).uncheck();
  await audit(tab, "apply a rule to the past");
  await confirm("Forget 2 items");
  await becomes(stored, ["Crane"]);
  await undo();
  await becomes(stored, ["Auk", "Crane", "Dipper"]);
});
