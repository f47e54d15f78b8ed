// A list of hits: its preview, its count, selecting all of it, and copying it as context.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import {
  audit,
  becomes,
  box,
  button,
  choose,
  enterOn,
  row,
  search,
  titles,
} from "../support/library.mjs";
import {
  addListSamples,
  CHAIN,
  CODE,
  LABELS,
  pasted,
  SCRIPT,
  WEAR,
} from "../support/list-samples.mjs";

const retrace = await launch();
await retrace.onboard();
await addListSamples(retrace);

const preview = (page) => page.getByRole("region", { name: "Preview" });
const previewed = (page) => preview(page).locator("header h2").textContent();
const count = (page) => page.locator(".hit-count [role=status]").textContent();
const tick = (page, { title }) => row(page, title).locator(".row-lead").click();
const quoted = (markdown) => [...markdown.matchAll(/^## (.*)/gm)].map(([, title]) => title);

async function open(t, address) {
  const page = await retrace.open(address);
  t.after(() => page.close());
  return page;
}

async function copied(page, confirm = () => button(page, "Copy").click()) {
  await page.getByRole("dialog").waitFor();
  await confirm();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  return pasted(retrace);
}

test("the tab's preview follows the arrows and the pointer, and copies code", async (t) => {
  const tab = await open(t, "app.html");
  await search(tab, "chain sprocket");
  const listed = await titles(tab);
  assert.equal(listed.length, 3);
  for (const title of listed) {
    await becomes(() => previewed(tab), title);
    await tab.keyboard.press("ArrowDown");
  }
  await row(tab, SCRIPT.title).hover();
  await tab.mouse.move(400, (await row(tab, SCRIPT.title).boundingBox()).y + 9, { steps: 2 });
  await becomes(
    () => preview(tab).locator(".preview-caption").allTextContents(),
    ["You", "Claude"],
  );
  await audit(tab, "list with a preview of code");
  await button(preview(tab), "Copy code").click();
  assert.equal(await pasted(retrace), CODE);

  await search(tab, "stretched chain bang");
  await becomes(() => previewed(tab), CHAIN.title);
  await preview(tab).locator("mark", { hasText: "bang" }).waitFor();
  const text = await preview(tab).textContent();
  assert.ok(text.includes("in a stand first") && text.includes("A gauge tells you"), text);
  assert.ok(!text.includes("very last word") && text.includes("Found by your words"), text);
  for (const label of [LABELS.room, ...LABELS.tags]) assert.ok(text.includes(label), label);
  await audit(tab, "list with a preview");
  await search(tab, "replacing old gears");
  await preview(tab).locator("[data-best]").first().waitFor();
  await audit(tab, "list with a hit by meaning");
  await button(tab, "Preview").click();
  await preview(tab).waitFor({ state: "detached" });
});

test("narrow lists keep the title and the query in view, and preview on a key", async (t) => {
  for (const surface of ["popup", "panel"]) {
    const page = await open(t, `${surface}.html`);
    await row(page, SCRIPT.title).waitFor();
    assert.doesNotMatch(await row(page, SCRIPT.title).textContent(), /0b9c6d1e/);
    await audit(page, `${surface} with labels, at rest`);
    await search(page, "chain that skips on the sprocket");
    const cut = await box(page).evaluate((input) => input.scrollWidth - input.clientWidth);
    assert.equal(cut, 0, `${surface}: the query is cut`);
    const { width } = await row(page, CHAIN.title).locator(".row-title").boundingBox();
    assert.ok(width > page.viewportSize().width * 0.65, `${surface}: the title has ${width} px`);
    await audit(page, `${surface} with labels`);

    assert.equal(await preview(page).count(), 0);
    await page.keyboard.press("ControlOrMeta+i");
    await becomes(() => previewed(page), (await titles(page))[0]);
    await audit(page, `${surface} with a preview`);
    await button(page, "Preview").click();
    await preview(page).waitFor({ state: "detached" });
    await tick(page, CHAIN);
    await audit(page, `${surface} with a tick`);
    await button(page, "Copy as context").click();
    await page.getByText(/^1 item, /).waitFor();
    await audit(page, `${surface} copying as context`);
  }
});

test("after ticking with the mouse, the keys open the menu, copy and clear", async (t) => {
  const tab = await open(t, "app.html");
  const ticked = () => tab.locator(".row[aria-checked=true]").count();
  for (const query of ["", "chain sprocket"]) {
    await search(tab, query);
    for (const item of [WEAR, SCRIPT]) await tick(tab, item);
    await tab.keyboard.press("ControlOrMeta+k");
    await choose(tab, "Copy as context…");
    const markdown = await copied(tab);
    assert.deepEqual(quoted(markdown), [WEAR.title, SCRIPT.title]);
    assert.ok(markdown.includes(`\`\`\`python\n${CODE}\n\`\`\``), markdown);
    await tab.keyboard.press("Escape");
    await becomes(ticked, 0);
  }
});

test("a search is copied by the keyboard, within the size picked, which is remembered", async (t) => {
  const tab = await open(t, "app.html");
  await search(tab, "chain sprocket site:workshop.example");
  await tab.keyboard.press("Alt+Enter");
  const matching = await copied(tab, () => tab.keyboard.press("Enter"));
  assert.deepEqual(quoted(matching), [CHAIN.title]);
  assert.ok(matching.includes(`<${CHAIN.url}> · `) && matching.includes("drops with a bang"));

  await search(tab, "site:workshop.example");
  await button(tab, "Copy as context").click();
  await tab.getByText(/^1 item, /).waitFor();
  await audit(tab, "copy as context");
  assert.ok((await copied(tab)).includes("very last word"));
  await button(tab, "Copy as context").click();
  await tab.getByRole("radio", { name: "Short" }).check();
  const short = await copied(tab);
  assert.ok(short.length > 3000 && short.length <= 4000, `${short.length} characters`);
  await tab.reload();
  await button(tab, "Copy as context").click();
  assert.ok(await tab.getByRole("radio", { name: "Short" }).isChecked());
});

test("an answer is copied as context, and code is copied from it and from the reader", async (t) => {
  const tab = await open(t, "app.html#ask");
  await tab.getByRole("textbox").fill("How do I work out the chain length for my sprocket?");
  await tab.keyboard.press("Enter");
  await button(tab, "Copy as context").click();
  assert.ok(quoted(await copied(tab)).includes(SCRIPT.title));
  await audit(tab, "an answer with code");
  await enterOn(button(tab, "Copy code"));
  assert.equal(await pasted(retrace), CODE);

  const { id } = await retrace.request("get", { url: SCRIPT.url });
  await tab.goto(retrace.url(`app.html#item/${id}`));
  await tab.evaluate(() => navigator.clipboard.writeText("something else"));
  await button(tab.locator(".reader"), "Copy code").click();
  assert.equal(await pasted(retrace), CODE);
});

test("the count and Select all take in every good hit, and a listing has no end", async (t) => {
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  const items = Array.from({ length: 1030 }, (_, n) => ({
    url: `https://birds.example/${n}`,
    title: n < 120 ? `Grey heron ${n}` : `Grey sky ${n}`,
    text: "",
  }));
  await retrace.request("add", { items });
  const tab = await open(t, "app.html");
  await search(tab, "grey heron");
  await becomes(() => count(tab), "120 results");
  await button(tab, "Select all").click();
  await tab.getByText("120 selected").waitFor();
  await button(tab, "Tags").click();
  await tab.keyboard.type("wader");
  await tab.keyboard.press("Enter");
  const tagged = async () =>
    (await retrace.request("search", { query: "tag:wader", limit: 999 })).hits;
  await until(async () => (await tagged()).length === 120, "the tags");
  assert.ok((await tagged()).every(({ title }) => title.includes("heron")));
  await tab.keyboard.press("Escape");
  await tab.getByText("120 selected").waitFor();

  await search(tab, "site:birds.example");
  await becomes(() => count(tab), "1,030 results");
  await tab.getByRole("listbox").press("ControlOrMeta+a");
  await tab.getByText("1,030 selected").waitFor();
  for (const rows of [90, 270, 810, 1000, 1030]) {
    await tab.locator(".show-more").click();
    await becomes(() => tab.locator(".row").count(), rows);
  }
  assert.equal(await tab.locator(".row[aria-checked=true]").count(), 1030);
});
