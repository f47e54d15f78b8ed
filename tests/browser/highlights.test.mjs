// Keeping selected text as a note, in the reader and on any page, and how the reader shows text.

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { inWorker } from "../support/backups.mjs";
import { launch, until } from "../support/browser.mjs";
import { audit, becomes, button, enterOn } from "../support/library.mjs";

const FIRST = "Spring tides come when the sun and the moon pull along one line.";
const SECOND = "Neap tides are the weakest, and follow a week later.";
const PAGE = {
  url: "https://tides.example/guide",
  title: `A guide to the tides ${"of the northern and western coasts, ".repeat(4)}with tables`,
  text: [FIRST, SECOND, ...Array(12).fill("The water comes and goes. ".repeat(12))].join("\n\n"),
  tags: ["sea", "to read again", "sailing", "physics", "holiday planning", "tables", "moon"],
};

const retrace = await launch();
await retrace.onboard();
await retrace.request("configure", { settings: { embeddingPaused: true } });
await retrace.grantHosts();
await retrace.request("add", { items: [PAGE] });
const get = (url) => retrace.request("get", { url });
const openReader = async ({ url }, query = "") =>
  retrace.open(`app.html#item/${(await get(url)).id}?${new URLSearchParams({ q: query })}`);

async function notes() {
  const { hits } = await retrace.request("search", { query: "is:note" });
  return Promise.all(hits.map(({ url }) => get(url)));
}
const noteTexts = async () => (await notes()).map(({ text }) => text);
const painted = (page) => page.evaluate(() => [...(CSS.highlights.get("note") ?? [])].map(String));
const select = (locator) =>
  locator.evaluate((element) => getSelection().selectAllChildren(element));

/** Neither the browser's menu nor its keys can be reached in a headless browser. */
async function raise(page, click) {
  await page.bringToFront();
  await inWorker(
    retrace,
    async (clicked) => {
      const [tab] = await chrome.tabs.query({ url: clicked.pageUrl });
      const name = "save-selection";
      if (!clicked.selectionText) return chrome.commands.onCommand.dispatch(name, tab);
      // Fails unless the menu has that item.
      await chrome.contextMenus.update(name, {});
      chrome.contextMenus.onClicked.dispatch(
        { ...clicked, menuItemId: name },
        { ...tab, incognito: clicked.incognito },
      );
    },
    { pageUrl: page.url(), ...click },
  );
}

async function noteWindow(page, click) {
  const [opened] = await Promise.all([retrace.context.waitForEvent("page"), raise(page, click)]);
  await opened.setViewportSize({ width: 440, height: 400 });
  await opened.locator("main").waitFor();
  return opened;
}

afterEach(async () => {
  for (const page of retrace.context.pages()) if (page !== retrace.control) await page.close();
  for (const { url } of await notes()) await retrace.request("forget", { url });
});

test("text selected in the reader is kept by pointer and by keyboard, and shown there", async () => {
  const tab = await openReader(PAGE);
  const paragraph = (text) => tab.locator(".prose p", { hasText: text });
  await paragraph(FIRST).click({ clickCount: 3, position: { x: 20, y: 10 } });
  await tab.locator(".selection-button").waitFor();
  await audit(tab, "reader with a selection");
  await tab.locator(".selection-button").click();
  await tab.getByLabel("Comment").fill("Check the **almanac** first.");
  await audit(tab, "highlight dialog");
  await button(tab.getByRole("dialog"), "Save as note").dblclick();
  await becomes(() => painted(tab), [FIRST]);
  assert.deepEqual(await noteTexts(), [`> ${FIRST}\n\nCheck the **almanac** first.`]);

  await tab.reload();
  await select(paragraph(SECOND));
  await tab.keyboard.press("n");
  await tab.getByRole("dialog").waitFor();
  await tab.keyboard.type("no hurry");
  await tab.keyboard.press("Control+Enter");
  await becomes(() => painted(tab), [FIRST, SECOND]);

  // The bar's button keeps a selection rather than the whole page.
  await select(tab.locator(".prose p").nth(2));
  await tab.locator(".selection-button").waitFor();
  await button(tab.locator(".reader-bar"), "Save as note").click();
  await tab.getByRole("dialog").getByText("The water comes and goes").waitFor();
  await tab.keyboard.press("Escape");
  await tab.evaluate(() => getSelection().removeAllRanges());

  for (const [name, width] of Object.entries({ narrow: 360, wide: 1280 })) {
    await tab.setViewportSize({ width, height: 720 });
    await enterOn(button(tab, "2 notes"));
    await audit(tab, `reader notes ${name}`);
    await button(tab, "Show in the text").first().click();
    await paragraph(FIRST).click({ position: { x: 20, y: 10 } });
    await tab.getByRole("dialog").getByText("Check the almanac first.").waitFor();
    await audit(tab, `highlight clicked ${name}`);
    if (name === "narrow") await tab.keyboard.press("Escape");
  }
  await tab.getByRole("dialog").getByRole("link", { name: "Open note" }).click();
  await tab.locator(".prose blockquote", { hasText: FIRST }).waitFor();
  await audit(tab, "a highlight's note");
  await tab.getByRole("link", { name: "Stored copy" }).click();
  await retrace.request("forget", { url: (await notes())[1].url });
  await becomes(() => painted(tab), [SECOND]);
});

test("on a page, the key and the menu take a comment that the page cannot see", async () => {
  retrace.sites.serve(
    PAGE.url,
    `<title>${PAGE.title}</title><article><p>${FIRST}</p><p style="text-transform: uppercase">${SECOND}</p></article>
    <script>heard = []; for (const type of ["keydown", "input", "message"]) addEventListener(type, () => heard.push(type), true);
    new MutationObserver(() => heard.push("change")).observe(document.documentElement, { subtree: true, attributes: true });</script>`,
  );
  const page = await retrace.open(PAGE.url);
  await select(page.locator("article"));
  const byKey = await noteWindow(page);
  await byKey.getByLabel("Comment").waitFor();
  await byKey.keyboard.type("my own thought");
  await audit(byKey, "note window");
  await Promise.all([byKey.waitForEvent("close"), byKey.keyboard.press("Control+Enter")]);
  const [note] = await notes();
  assert.equal(note.text, `> ${FIRST}\n> \n> ${SECOND.toUpperCase()}\n\nmy own thought`);
  assert.deepEqual(note.source, { url: PAGE.url, title: PAGE.title });
  assert.deepEqual(await page.evaluate(() => [globalThis.heard, frames.length]), [[], 0]);
  assert.equal(await page.locator("html > :not(head, body)").count(), 0);
  const session = await inWorker(retrace, () => chrome.storage.session.get());
  assert.doesNotMatch(JSON.stringify(session), /Spring tides/);

  // As in a PDF, where only the menu has the text.
  await page.evaluate(() => getSelection().removeAllRanges());
  const byMenu = await noteWindow(page, { selectionText: "comes and goes. The water" });
  await Promise.all([byMenu.waitForEvent("close"), button(byMenu, "Save as note").click()]);
  const tab = await openReader(PAGE);
  await becomes(() => painted(tab), [FIRST + SECOND, "comes and goes. The water"]);
});

test("with no selection, in incognito or under a site rule, the window says why not", async () => {
  retrace.sites.serve("https://diary.example/", "<title>Diary</title><p>Dear diary");
  await retrace.request("setRule", { pattern: "diary.example", level: "titleOnly" });
  const page = await retrace.open("https://diary.example/");
  for (const [click, reason] of [
    [{}, "Select some text first"],
    [{ selectionText: "Dear", incognito: true }, "Nothing is kept from incognito"],
    [{ selectionText: "Dear" }, "change the site rule for diary.example"],
  ]) {
    const opened = await noteWindow(page, click);
    await opened.getByText(reason).waitFor();
    if (!click.selectionText) await audit(opened, "note window with nothing");
    await opened.keyboard.down("Escape").catch(() => {});
    await until(() => opened.isClosed());
  }
  assert.deepEqual(await notes(), []);
});

test("the reader keeps a table's words whole, draws tasks and counts a phrase once", async () => {
  const text = `| Engine | Licence | Replication | Notes |\n|-|-|-|-|
| PostgreSQL | Permissive | Streaming | ${"A connection pool helps a great deal here. ".repeat(2)} |

- [x] Size the connection **pool**
- [ ] ~~Drain~~ the pool`;
  const chat = { url: "https://claude.ai/chat/9", title: "Engines" };
  await retrace.request("add", { items: [{ ...chat, turns: [{ role: "assistant", text }] }] });
  const tab = await openReader(chat, '"connection pool"');
  await tab.setViewportSize({ width: 360, height: 720 });
  await tab.getByText("3 matches").waitFor();
  const lines = await tab.getByRole("cell", { name: "PostgreSQL" }).evaluate((cell) => {
    const range = new Range();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  });
  assert.equal(lines, 1);
  assert.equal(await tab.locator(".prose s").textContent(), "Drain");
  const boxes = tab.locator(".prose li").getByRole("img");
  assert.deepEqual(await boxes.evaluateAll((all) => all.map((it) => it.ariaLabel)), [
    "Done",
    "To do",
  ]);
  await audit(tab, "reader table");

  await button(tab, "Save as note").dblclick();
  await tab.getByText("Saved from").waitFor();
  assert.equal((await notes()).length, 1);
});
