// Organising and reading: tags, rooms, projects, the reader and loci.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { launch } from "../support/browser.mjs";
import {
  audit,
  becomes,
  box,
  button,
  choose,
  giveName,
  row,
  search,
  titles,
} from "../support/library.mjs";
import { BREAD, CHAT, FIG, LEDGER, SAMPLES, TRAINS } from "../support/library-samples.mjs";

const retrace = await launch();
await retrace.onboard();
await retrace.request("add", { items: SAMPLES });
const tab = await retrace.open("app.html");

const get = ({ url }) => retrace.request("get", { url });
const tagsOf = async (sample) => (await get(sample)).tags.toSorted();
const shelf = (page, name) => page.locator(".shelf .nav-item", { hasText: name });
const rightClick = (sample) => row(tab, sample.title).click({ button: "right" });
const tick = (sample, options) => row(tab, sample.title).locator(".row-lead").click(options);
const listed = (...samples) =>
  becomes(
    () => titles(tab),
    samples.map(({ title }) => title),
  );

async function press(...keys) {
  for (const key of keys) await tab.keyboard.press(key);
}

async function projectMenu(...labels) {
  await tab.locator(".project-menu").click();
  await choose(tab, ...labels);
}

beforeEach(async () => {
  await tab.goto(retrace.url("app.html#search"));
  await tab.reload();
  await tab.locator(".row").first().waitFor();
});

test("tags are added with completion, to one item or a selection, and taken off", async () => {
  assert.equal(await tab.locator(".shelf-list").count(), 0);
  await rightClick(FIG);
  await audit(tab, "item menu");
  await choose(tab, "Tags…");
  await tab.keyboard.type("weekend");
  await press("Enter");
  await tab.getByRole("option", { name: "weekend", exact: true, checked: true }).waitFor();
  await audit(tab, "tags dialog");
  await press("Escape");
  await row(tab, FIG.title).getByText("weekend").waitFor();

  await tick(FIG);
  await tick(BREAD, { modifiers: ["Shift"] });
  await tab.getByText("3 selected").waitFor();
  await button(tab, "Tags").click();
  await tab.getByRole("combobox").fill("wee");
  await tab.getByRole("option", { name: "weekend On some" }).waitFor();
  await press("Enter");
  await becomes(() => Promise.all([FIG, CHAT, BREAD].map(tagsOf)), Array(3).fill(["weekend"]));
  await button(tab, "Done").click();
  await button(tab, "Clear selection").click();

  await rightClick(CHAT);
  await choose(tab, "Tags…");
  await tab.getByRole("option", { name: "weekend", exact: true, checked: true }).click();
  await press("Escape");
  await shelf(tab, "weekend").click();
  await listed(FIG, BREAD);
});

test("a tag is renamed and deleted, and the view follows", async () => {
  await shelf(tab, "weekend").click();
  await shelf(tab, "weekend").click({ button: "right" });
  await choose(tab, "Rename…");
  await giveName(tab, "hobbies");
  await button(tab, "Remove filter: hobbies").waitFor();
  await listed(FIG, BREAD);
  await button(tab, "Actions for hobbies").click();
  await choose(tab, "Delete…");
  await button(tab, "Delete").click();
  await row(tab, CHAT.title).waitFor();
  assert.deepEqual(await tagsOf(FIG), []);
});

test("a room is filled by right-click, by dragging and by keyboard", async () => {
  await rightClick(FIG);
  await tab.getByRole("menuitem", { name: "Tags…" }).waitFor();
  assert.equal(await tab.getByRole("menuitem", { name: /room/ }).count(), 0);
  await press("Escape");
  await tab.locator(".project-menu").click();
  await choose(tab, "New room…");
  await audit(tab, "name dialog");
  await giveName(tab, "Home");
  await shelf(tab, "Home").waitFor();
  await rightClick(FIG);
  await choose(tab, "Put in room", "Home");
  await row(tab, BREAD.title).dragTo(shelf(tab, "Home"));
  await row(tab, BREAD.title).getByText("Home").waitFor();

  await search(tab, "couchette");
  // Ctrl+K as a Russian keyboard sends it.
  const keyboard = await retrace.context.newCDPSession(tab);
  await keyboard.send("Input.dispatchKeyEvent", {
    type: "keyDown",
    key: "л",
    code: "KeyK",
    modifiers: 2,
  });
  await tab.getByRole("menu").waitFor();
  await press("p", "ArrowRight");
  await tab.getByRole("menuitemradio", { name: "Home" }).waitFor();
  await press("Enter");
  await tab.getByText("Put 1 item in Home").waitFor();
  assert.ok(await box(tab).evaluate((input) => input === document.activeElement));

  await retrace.request("add", { items: [{ ...FIG, text: `${FIG.text} Updated.` }] });
  await shelf(tab, "Home").click();
  await listed(FIG, BREAD, TRAINS);
  await rightClick(TRAINS);
  await choose(tab, "Put in room", "Take out of its room");
  await listed(FIG, BREAD);
});

test("in the panel a selection is dragged to a room, which is then renamed and deleted", async () => {
  const panel = await retrace.open("panel.html");
  await row(panel, CHAT.title).waitFor();
  await panel.keyboard.press("Shift+ArrowDown");
  await panel.getByText("2 selected").waitFor();
  await row(panel, FIG.title).dragTo(shelf(panel, "Home"));
  await row(panel, CHAT.title).getByText("Home").waitFor();
  await audit(panel, "panel with a selection");
  await shelf(panel, "Home").click({ button: "right" });
  await choose(panel, "Rename…");
  await giveName(panel, "Kitchen");
  await row(tab, CHAT.title).getByText("Kitchen").waitFor();
  await shelf(panel, "Kitchen").click({ button: "right" });
  await choose(panel, "Delete…");
  await button(panel, "Delete").click();
  await panel.locator(".shelf-list").waitFor({ state: "detached" });
  assert.deepEqual((await get(CHAT)).places, [{ project: 0, room: null }]);
  await panel.close();
});

test("the timeline is filtered by kind and by site", async () => {
  await button(tab, "Filter").click();
  await choose(tab, "Kind", "Chats");
  await listed(CHAT);
  await button(tab, "Filter").click();
  await choose(tab, "Site", "crumb.example");
  await button(tab, "Remove filter: Chats").click();
  await listed(BREAD);
  await tab.goBack();
  await button(tab, "Clear filters").click();
  await row(tab, FIG.title).waitFor();
});

test("a project has its own timeline and search, and points to hits elsewhere", async () => {
  const note = {
    url: "https://work.example/plan",
    title: "Quarterly plan",
    text: "Hire a welder.",
  };
  await projectMenu("New project…");
  await giveName(tab, "Work");
  await tab.getByText("Nothing here yet").waitFor();
  await retrace.request("add", { items: [note] });
  await listed(note);

  await search(tab, "couchette");
  await button(tab, "Search all projects").click();
  await rightClick(TRAINS);
  await choose(tab, "Copy to project", "Work");
  await box(tab).fill("");
  await projectMenu("Personal");
  await row(tab, note.title).waitFor({ state: "detached" });
  await rightClick(CHAT);
  await choose(tab, "Move to project", "Work");
  await row(tab, CHAT.title).waitFor({ state: "detached" });

  const popup = await retrace.open("popup.html");
  await popup.locator(".project-menu").click();
  await choose(popup, "Work");
  await becomes(() => titles(popup), [note.title, CHAT.title, TRAINS.title]);
  await popup.close();
  await listed(note, CHAT, TRAINS);

  await projectMenu("Rename project…");
  await giveName(tab, "Office");
  await button(tab, "Office").waitFor();
});

test("deleting a project moves its items, or sends those in no other to the Trash", async () => {
  await projectMenu("Delete project…");
  await audit(tab, "delete project");
  await button(tab, "Delete").click();
  await row(tab, FIG.title).waitFor();
  assert.deepEqual((await get(CHAT)).places, [{ project: 0, room: null }]);

  // A fresh page, whose rows no longer move as the deletion's changes arrive.
  await tab.reload();
  await rightClick(TRAINS);
  await choose(tab, "Move to project", "New project…");
  await giveName(tab, "Trip");
  await row(tab, TRAINS.title).waitFor({ state: "detached" });
  await tab.reload();
  await rightClick(FIG);
  await choose(tab, "Copy to project", "Trip");
  await projectMenu("Trip");
  await listed(FIG, TRAINS);
  await projectMenu("Delete project…");
  await tab.getByRole("combobox").selectOption("Move them to the Trash");
  await tab.getByText("What happens to its 2 items").waitFor();
  await tab.getByText(/^1 item goes to the Trash/).waitFor();
  await audit(tab, "delete project to the Trash");
  await button(tab, "Delete").click();
  await tab.getByRole("link", { name: "Trash 1" }).waitFor();
  await row(tab, CHAT.title).waitFor();
  assert.equal(await get(TRAINS), null);
  assert.deepEqual((await get(FIG)).places, [{ project: 0, room: null }]);
});

test("when the active project is gone, the default one takes its place", async () => {
  const { id } = await retrace.request("createProject", { name: "Brief" });
  await retrace.request("configure", { settings: { activeProject: id } });
  await button(tab, "Brief").waitFor();
  await retrace.request("deleteProject", { id, moveTo: null });
  await row(tab, FIG.title).waitFor();
});

test("the reader opens at the hit, marks it, and lists what is related", async () => {
  await retrace.settled();
  await search(tab, "kingfisher gantry");
  await press("Control+Enter");
  const mark = tab.locator(".prose mark", { hasText: "kingfisher" });
  const { y } = await mark.boundingBox();
  assert.ok(y > 100 && y < tab.viewportSize().height, `the match is at ${y}`);
  assert.ok(await tab.locator(".reader").evaluate((reader) => reader.scrollTop > 1000));
  assert.equal(await tab.locator("[data-passage] mark").count(), 2);
  await button(tab, "Next match").click();
  await tab.getByText("1 of 2").waitFor();
  await audit(tab, "reader at a hit");
  await tab.locator(".reader").press("Escape");
  await becomes(() => box(tab).inputValue(), "kingfisher gantry");

  await tab.goto(retrace.url(`app.html#item/${(await get(FIG)).id}`));
  await tab.getByRole("region", { name: "Similar" }).getByText("houseplants").waitFor();
  await tab.getByRole("region", { name: "Around the same time" }).getByText(CHAT.title).click();
  assert.match(await tab.locator(".turn pre").textContent(), /range\(5\):\n {4}sleep/);
  assert.deepEqual(await tab.locator(".turn strong").first().textContent(), "You");
  await audit(tab, "reader");
  await tab.goto(retrace.url("app.html#item/999999"));
  await tab.getByText("not in your archive").waitFor();
});

test("chosen turns become a locus that is edited, saved, found, and outlives its chat", async () => {
  await tab.goto(retrace.url(`app.html#item/${(await get(CHAT)).id}`));
  await tab.getByLabel("Choose turn 3").check();
  await tab.getByLabel("Choose turn 4").check();
  await button(tab, "Save 2 turns as note").click();
  await button(tab, "Edit").click();
  const note = tab.getByLabel("Note, in Markdown");
  assert.match(await note.inputValue(), /idempotency/);
  assert.doesNotMatch(await note.inputValue(), /jitter/);
  await audit(tab, "locus editor");
  await tab.getByLabel("Title").fill('Uploads: "safe" repeats');
  await note.fill("Remember the **marzipan** rule.");
  await press("Control+Enter");
  await tab.locator(".prose strong", { hasText: "marzipan" }).waitFor();
  assert.equal(await tab.locator(".item-header a").first().getAttribute("href"), CHAT.url);

  const [download] = await Promise.all([
    tab.waitForEvent("download"),
    button(tab, "Save as Markdown").click(),
  ]);
  assert.match(download.suggestedFilename(), /^locus-\d{4}-\d\d-\d\d-uploads-safe-repeats\.md$/);
  assert.match(readFileSync(await download.path(), "utf8"), /^---\nid: .*marzipan/s);

  // Leaving in the middle of an edit keeps it.
  await button(tab, "Edit").click();
  await note.fill("Remember the nougat rule.");
  await tab.getByRole("link", { name: "Timeline" }).click();
  await retrace.request("forget", { url: CHAT.url });
  await row(tab, CHAT.title).waitFor({ state: "detached" });
  await search(tab, "nougat");
  await row(tab, "nougat").click();
  await tab.locator(".prose mark", { hasText: "nougat" }).waitFor();
});

test("a page is saved as a note from its menu", async () => {
  await rightClick(LEDGER);
  await choose(tab, "Save as note");
  await tab.getByText("Saved from").waitFor();
  await tab.locator(".prose").getByText("kingfisher").waitFor();
});

test("a refused name is explained without its field, and rooms of one name are told apart", async () => {
  const { id: project } = await retrace.request("createProject", { name: "Garden" });
  for (const id of [0, project])
    await retrace.request("createRoom", { project: id, name: "Ideas" });
  await projectMenu("New room…");
  for (const [name, refusal] of [
    ["ideas", "“ideas” is already in use."],
    ["x".repeat(101), "The name can have at most 100 characters."],
  ]) {
    await tab.getByLabel("Name", { exact: true }).fill(name);
    await press("Enter");
    await becomes(() => tab.getByRole("dialog").getByRole("alert").textContent(), refusal);
  }
  await press("Escape");
  const { error } = await retrace.send({ type: "createRoom", project, name: "Ideas" });
  assert.deepEqual(error, { code: "bad_request", message: "name: “Ideas” is already in use" });

  await projectMenu("All projects");
  await shelf(tab, "Garden · Ideas").waitFor();
  await shelf(tab, "Personal · Ideas").waitFor();
  await box(tab).fill("why ".repeat(1_500));
  await tab.getByText("A search can have at most 4,000 characters.").waitFor();
});

test("a selection from outside the project in view can be moved into it", async () => {
  const { id: project } = await retrace.request("createProject", { name: "Shed" });
  const ids = [(await get(FIG)).id, (await get(BREAD)).id];
  await retrace.request("placeItems", { ids, project, copy: false, from: null });
  await projectMenu("Personal");
  await search(tab, "project:shed");
  await listed(FIG, BREAD);
  await tick(FIG);
  await tick(BREAD);
  await rightClick(FIG);
  await choose(tab, "Move to project", "Personal");
  await tab.getByText("Moved 2 items to Personal").waitFor();
  assert.deepEqual((await get(BREAD)).places, [{ project: 0, room: null }]);
});
