// A person's own notes are never altered, overwritten or lost.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { audit, becomes, button, openUpset } from "../support/library.mjs";

const retrace = await launch();
await retrace.onboard();
await retrace.request("configure", { settings: { embeddingPaused: true } });

let locus;
beforeEach(async () => {
  await retrace.request("eraseEverything");
  locus = await retrace.request("saveLocus", { title: "Plan", text: "At first" });
});

const note = (page) => page.getByLabel("Note, in Markdown");
const saved = (page) => page.getByText("Markdown · saved").waitFor();

async function notes() {
  const { hits } = await retrace.request("search", { query: "" });
  const all = await Promise.all(hits.map(({ url }) => retrace.request("get", { url })));
  return all.map(({ title, text }) => `${title}: ${text}`).toSorted();
}

const filedText = () =>
  retrace.control.evaluate(async () => {
    let text = "";
    for await (const [name, file] of await navigator.storage.getDirectory()) {
      if (name.startsWith("draft-")) text += await file.getFile().then((it) => it.text(), String);
    }
    return text;
  });

/** What is kept outside the archive, in memory and in files. */
const draftText = async () =>
  JSON.stringify(await retrace.control.evaluate(() => chrome.storage.session.get(null))) +
  (await filedText());

async function editing(t, upsets = {}) {
  const page = await openUpset(retrace, `app.html#item/${locus.id}`, upsets);
  t.after(() => page.close());
  await button(page, "Edit").click();
  return page;
}

async function failToSave(t, text) {
  const page = await editing(t, { failing: ["saveLocus"] });
  await note(page).fill(text);
  await page.getByText(/^Not saved.*could not be read/).waitFor();
  return page;
}

async function goOnEditing(t, text) {
  const page = await retrace.open("app.html");
  t.after(() => page.close());
  await button(page, "Go on editing").click();
  assert.equal(await note(page).inputValue(), text);
  await saved(page);
  await button(page, "Go on editing").waitFor({ state: "detached" });
  assert.deepEqual(await notes(), [`Plan: ${text}`]);
}

test("a note is stored as it was typed, passwords and spaces included", async (t) => {
  const page = await editing(t);
  const text = "  postgres://admin:hunter2@localhost/db  \n\n\n\t4111 1111 1111 1111\n";
  for (const typed of [text, `${text}more \n`]) {
    await note(page).fill(typed);
    await saved(page);
    assert.deepEqual(await notes(), [`Plan: ${typed}`]);
  }
});

test("a locus edited in two tabs keeps both texts, and the second goes on as its own", async (t) => {
  const [first, second] = [await editing(t), await editing(t)];
  await note(first).fill("From the first");
  await saved(first);
  await note(second).fill("From the second");
  await second.getByText(/both versions are kept/).waitFor();
  await audit(second, "locus changed elsewhere");
  await note(second).fill("From the second, again");
  await button(second, "Done").click();
  await second.locator(".prose").getByText("From the second, again").waitFor();
  assert.deepEqual(await notes(), ["Plan: From the first", "Plan: From the second, again"]);
});

test("a new title in one tab and new text in another both stay", async (t) => {
  const [first, second] = [await editing(t), await editing(t)];
  await first.getByLabel("Title").fill("Better plan");
  await saved(first);
  await note(second).fill("Second thoughts");
  await saved(second);
  assert.deepEqual(await notes(), ["Better plan: Second thoughts"]);
  await first.getByLabel("Title").fill("Best plan");
  await saved(first);
  assert.deepEqual(await notes(), ["Best plan: Second thoughts"]);
});

test("of two tabs that change the title, neither overwrites the other", async (t) => {
  const [first, second] = [await editing(t), await editing(t)];
  // The archive tidies a title, which is no change made elsewhere. Nor is emptying the field.
  for (const title of ["Better   plan ", "", "Best plan"]) {
    await first.getByLabel("Title").fill(title);
    await saved(first);
  }
  assert.deepEqual(await notes(), ["Best plan: At first"]);
  await second.getByLabel("Title").fill("Other plan");
  await second.getByText(/both versions are kept/).waitFor();
  await second.getByLabel("Title").fill("Another plan");
  await saved(second);
  assert.deepEqual(await notes(), ["Another plan: At first", "Best plan: At first"]);
});

test("text that could not be saved outlasts leaving the editor, and the browser", async (t) => {
  const page = await failToSave(t, "Hard-won words");
  await audit(page, "locus not saved");
  await page.getByRole("link", { name: "Timeline" }).click();
  await page.getByText("Your changes to “Plan” are not saved yet.").waitFor();
  await retrace.quit();
  await retrace.start();
  await goOnEditing(t, "Hard-won words");
  await becomes(async () => (await draftText()).includes("Hard-won"), false);
});

test("text outlasts a tab that closes before its save is answered", async (t) => {
  const page = await editing(t, { held: ["saveLocus"] });
  await note(page).fill("Last words");
  await becomes(async () => (await draftText()).includes("Last words"), true);
  await page.close();
  await goOnEditing(t, "Last words");
});

test("unsaved changes can be discarded", async (t) => {
  const page = await failToSave(t, "Never mind");
  await button(page, "Discard my changes").click();
  await page.locator(".prose").getByText("At first").waitFor();
  await becomes(async () => (await draftText()).includes("Never mind"), false);
});

test("undoing Forget brings back a locus's unsaved text too", async (t) => {
  const page = await failToSave(t, "Nearly lost");
  await page.evaluate("failing = []");
  const { undo } = await retrace.request("forgetItems", { ids: [locus.id] });
  await page.getByText("not in your archive").waitFor();
  await becomes(async () => (await filedText()).includes("Nearly lost"), false);
  await page.close();
  await retrace.request("undo", { id: undo });
  await becomes(async () => (await filedText()).includes("Nearly lost"), true);
  await goOnEditing(t, "Nearly lost");
});

const removals = {
  Forget: () => retrace.request("forgetItems", { ids: [locus.id] }),
  Erase: () => retrace.request("eraseEverything"),
};
for (const [name, remove] of Object.entries(removals)) {
  test(`unsaved text does not outlive ${name}, in a closed tab or an open one`, async (t) => {
    await (await failToSave(t, "A closed secret")).close();
    const open = await failToSave(t, "An open secret");
    assert.match(await draftText(), /A closed secret/);
    await open.evaluate("failing = []");
    await remove();
    await open.getByText("not in your archive").waitFor();
    const editors = () =>
      open.evaluate(async () =>
        (await navigator.locks.query()).held.filter((lock) => lock.name.startsWith("draft-")),
      );
    await becomes(editors, []);
    await becomes(async () => (await filedText()).includes("secret"), false);
    await until(async () => !(await draftText()).includes("secret"), "the time for Undo to end");
    assert.deepEqual(await notes(), []);
  });
}
