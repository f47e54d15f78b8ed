// The ways into Retrace from the browser, and the way out to a hit's passage.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { captured } from "../support/capture.mjs";
import { numberedTurns, serveChat } from "../support/chat-mock.mjs";
import { becomes, box, openedBy, search, selected } from "../support/library.mjs";
import { openOverlay } from "../support/overlay.mjs";

const PASSAGE = "The lighthouse keeper trimmed the wick every four hours.";
const MARKUP = { url: "https://docs.example/tags", title: "<b>Fish</b> & chips", text: "a < b" };

const retrace = await launch();
await retrace.onboard({ chats: true });
await retrace.request("configure", { settings: { embeddingPaused: true } });
await retrace.request("add", { items: [MARKUP] });
retrace.sites.serve(MARKUP.url, "<title>Tags</title>");
const [serviceWorker] = retrace.context.serviceWorkers();

/** Presses Enter on the best hit in the side panel. */
async function openBest(t, query) {
  const panel = await retrace.open("panel.html");
  t.after(() => panel.close());
  await search(panel, query);
  await selected(panel).waitFor();
  await box(panel).press("Enter");
}

async function tabOpenedFor(t, query) {
  await openBest(t, query);
  const isWeb = (page) => page.url().startsWith("https:");
  const tab = await until(() => retrace.context.pages().find(isWeb), "the hit's tab");
  t.after(() => tab.close());
  return tab;
}

function inView(page, text) {
  const isUppermost = (element) => {
    const { x, y, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + 5, y + height / 2));
  };
  return until(() => page.getByText(text).evaluate(isUppermost), `"${text}" to be in view`);
}

/** Stores a long chat as an import does, with no message ids, and serves it. */
async function storeChat(options, fifth) {
  const turns = numberedTurns(30).with(5, fifth);
  const served = turns.with(5, `<p>${fifth.replace(/\*\*(.+)\*\*/, "<b>$1</b>")}</p>`);
  const url = serveChat(retrace.sites, { ...options, turns: served });
  const stored = turns.map((text, at) => ({ role: at % 2 ? "assistant" : "user", text }));
  await retrace.request("add", { items: [{ url, title: "A chat", turns: stored }] });
  return url;
}

test("a page opens scrolled to its passage", async (t) => {
  const filler = numberedTurns(150).map((name) => `${name} concerns nothing that matters here.`);
  const paragraphs = filler.toSpliced(120, 0, PASSAGE);
  const url = "https://coast.example/keepers";
  retrace.sites.serve(url, `<!doctype html><p>${paragraphs.join("<p>")}`);
  await retrace.request("add", { items: [{ url, title: "Coast", text: paragraphs.join("\n\n") }] });
  await inView(await tabOpenedFor(t, "lighthouse wick"), PASSAGE);
});

test("a chat that is open is brought forward, at the captured turn", async (t) => {
  const turns = numberedTurns(12).with(3, "<p>Puffins nest in burrows.</p>");
  const url = serveChat(retrace.sites, { layout: "chatgpt", id: "open", turns });
  const page = await retrace.open(url);
  t.after(() => page.close());
  await captured(retrace, url, "Puffins");
  await openBest(t, "puffins");
  await inView(page, "Puffins nest");
  assert.equal(retrace.context.pages().filter((tab) => tab.url() === url).length, 1);
});

test("an imported chat opens at the turn that has the passage's words", async (t) => {
  await storeChat({ layout: "claudePrevious", id: "imported" }, "Gannets **dive** from a height.");
  await inView(await tabOpenedFor(t, "gannets"), "Gannets dive");
});

test("a turn that the site has not mounted is offered in the reader", async (t) => {
  await storeChat({ layout: "claude", id: "long", mounted: 6 }, "Terns migrate pole to pole.");
  const tab = await tabOpenedFor(t, "terns migrate");
  // The offer is in a closed shadow root, where only the accessibility tree sees it.
  const devTools = await retrace.context.newCDPSession(tab);
  const { backendDOMNodeId: backendNodeId } = await until(async () => {
    const { nodes } = await devTools.send("Accessibility.getFullAXTree");
    return nodes.find(({ name }) => name?.value === "Open in Retrace");
  }, "the offer");
  await retrace.screenshot(tab, "landing-offer");
  await devTools.send("DOM.focus", { backendNodeId });
  const opened = await openedBy(retrace, () => tab.keyboard.press("Enter"));
  assert.match(opened, /app\.html#item\/\d+\?q=terns\+migrate&turn=\d/);
});

// No driver reaches the address bar, the context menu or the browser's own keys, so these tests
// raise the events that they would.

test("the address bar suggests hits, with markup as text, and opens one or the search", async () => {
  const [suggestion] = await serviceWorker.evaluate(
    () => new Promise((suggest) => chrome.omnibox.onInputChanged.dispatch("chips", suggest)),
  );
  assert.equal(suggestion.content, MARKUP.url);
  const shown = await retrace.control.evaluate(
    (xml) => new DOMParser().parseFromString(`<a>${xml}</a>`, "text/xml").firstChild.textContent,
    suggestion.description,
  );
  assert.equal(shown, "<b>Fish</b> & chips · docs.example · a < b");

  const enter = (text) => () =>
    serviceWorker.evaluate(
      (entered) => chrome.omnibox.onInputEntered.dispatch(entered, "newForegroundTab"),
      text,
    );
  assert.equal((await openedBy(retrace, enter(MARKUP.url))).split("#")[0], MARKUP.url);
  assert.equal(
    await openedBy(retrace, enter("a&b #c")),
    retrace.url("app.html#search?q=a%26b+%23c"),
  );
});

test("selected text is searched from its context menu", async (t) => {
  const [tab] = await Promise.all([
    retrace.context.waitForEvent("page"),
    serviceWorker.evaluate(async (menuItemId) => {
      // Fails unless the menu has that item.
      await chrome.contextMenus.update(menuItemId, {});
      chrome.contextMenus.onClicked.dispatch({ menuItemId, selectionText: " fish\n& chips " });
    }, "search-selection"),
  ]);
  t.after(() => tab.close());
  await becomes(() => box(tab).inputValue(), "fish & chips");
  await becomes(() => selected(tab).textContent(), MARKUP.title);
});

test("the browser assigns each command a key, and the settings show them", async (t) => {
  const page = await retrace.open("app.html#settings/shortcuts");
  t.after(() => page.close());
  const commands = await page.evaluate(() => chrome.commands.getAll());
  assert.deepEqual(commands.map(({ name }) => name).sort(), [
    "_execute_action",
    "open-panel",
    "save-selection",
  ]);
  for (const { name, shortcut } of commands) {
    assert.notEqual(shortcut, "", name);
    await page.locator("kbd", { hasText: shortcut }).waitFor();
  }
});

test("Cmd/Ctrl+Shift+L opens the side panel from a chat page, and from the overlay", async (t) => {
  const page = await retrace.open(serveChat(retrace.sites, { layout: "gemini" }));
  t.after(() => page.close());
  const panels = () =>
    serviceWorker.evaluate(async () => {
      return (await chrome.runtime.getContexts({ contextTypes: ["SIDE_PANEL"] })).length;
    });
  const enable = (enabled) =>
    serviceWorker.evaluate((options) => chrome.sidePanel.setOptions(options), { enabled });
  for (const arrive of [() => page.bringToFront(), () => openOverlay(page)]) {
    await arrive();
    await page.keyboard.press("ControlOrMeta+Shift+L");
    await becomes(panels, 1);
    await enable(false);
    await becomes(panels, 0);
    await enable(true);
  }
});
