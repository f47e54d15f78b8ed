// First run, searching from the popup, the panel and the tab, and the settings that belong to them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { afterEach, test } from "node:test";
import { EVENTS_CHANNEL } from "../../extension/shared/events.ts";
import { launch, until } from "../support/browser.mjs";
import {
  audit,
  becomes,
  box,
  button,
  choose,
  openedBy,
  openUpset,
  row,
  search,
  selected,
  titles,
} from "../support/library.mjs";
import { AWKWARD, BREAD, CHAT, FIG, LEDGER, SAMPLES, TRAINS } from "../support/library-samples.mjs";

const retrace = await launch();
for (const { url } of SAMPLES) retrace.sites.serve(url, "<title>A site</title>");
const stored = (name) => retrace.request("configure", { settings: {} }).then((all) => all[name]);

afterEach(async () => {
  for (const page of retrace.context.pages()) if (page !== retrace.control) await page.close();
});

test("until the first-run choices are made, only they and importing are open", async () => {
  for (const address of ["panel.html", "popup.html"]) {
    const page = await retrace.open(address);
    await button(page, "Set up Retrace").waitFor();
    assert.equal(await box(page).count(), 0);
    assert.match(await openedBy(retrace, () => page.keyboard.press("Enter")), /app\.html#welcome$/);
    if (address === "popup.html") await audit(page, "popup before first run");
  }
  const tab = await retrace.open("app.html#import");
  await tab.locator('input[type="file"][multiple]').waitFor({ state: "attached" });
  await tab.getByRole("link", { name: "Back to set-up" }).click();
  await tab.getByText("Deleting history forgets here too").waitFor();
  await audit(tab, "first run");

  await tab.evaluate(() => {
    chrome.permissions.request = async () => false;
  });
  await button(tab, "Start Retrace").click();
  await tab.getByRole("alert").getByText("did not give Retrace access").waitFor();
  assert.equal(await stored("onboarded"), false);

  await tab.getByRole("switch", { name: "Pages I read" }).click();
  await tab.getByRole("switch", { name: "My browser history" }).click();
  await button(tab, "Start Retrace").click();
  await tab.getByText("What you read will appear here").waitFor();
  await audit(tab, "get started with nothing");
  await button(tab, "Hide this list").click();
  await tab.getByText("Nothing here yet").waitFor();
  assert.deepEqual(await Promise.all(["pages", "chats", "history"].map(stored)), [
    false,
    true,
    false,
  ]);
  await audit(tab, "empty library");
  await button(tab, "Import chats").click();
  await tab.getByRole("heading", { name: "Import", exact: true }).waitFor();
});

test("embedding shows its progress, and can be paused and resumed", async () => {
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  const panel = await retrace.open("panel.html");
  await retrace.request("add", { items: SAMPLES });
  await panel.getByRole("progressbar", { name: `${SAMPLES.length} to learn later` }).waitFor();
  await row(panel, FIG.title).waitFor();
  await button(panel, "Learn now").click();
  await retrace.settled();
  await panel.getByRole("progressbar").waitFor({ state: "detached" });
});

test("the popup shows its box and the newest six before the engine has started", async () => {
  const newest = SAMPLES.toSorted((a, b) => b.time - a.time).map(({ title }) => title);
  const popup = await openUpset(retrace, "popup.html", { held: ["*"] });
  await until(async () => (await titles(popup)).length === 6, "the glance");
  await retrace.stopEngine();
  await popup.reload();
  await becomes(() => titles(popup), newest.slice(0, 6));
  assert.ok(await box(popup).evaluate((input) => input === document.activeElement));
  assert.equal(await popup.evaluate(() => chrome.offscreen.hasDocument()), false);
  assert.equal((await popup.locator("#root").boundingBox()).width, 400);

  // Enter, pressed before any answer, opens what was typed for.
  await popup.keyboard.type("couchette");
  await popup.keyboard.press("Enter");
  const opened = await openedBy(retrace, () => popup.evaluate("held = []"));
  assert.ok(opened.startsWith(TRAINS.url), opened);
});

test("a search that an older one overtakes and cancels is made again", async () => {
  const popup = await retrace.open("popup.html");
  await popup.evaluate(() => {
    const send = chrome.runtime.sendMessage;
    chrome.runtime.sendMessage = async (message) => {
      if (message.query !== "couchette") return send(message);
      chrome.runtime.sendMessage = send;
      return { ok: false, error: { code: "cancelled", message: "a newer search has replaced it" } };
    };
  });
  await search(popup, "couchette");
  assert.equal(await popup.getByText("a newer search has replaced it").count(), 0);
  assert.equal((await titles(popup))[0], TRAINS.title);
});

test("the popup finds by description, narrows by time and leads to the rest", async () => {
  const popup = await retrace.open("popup.html");
  await search(popup, "baking bread fermentation");
  assert.equal((await titles(popup))[0], BREAD.title);
  assert.equal(await row(popup, BREAD.title).locator(".found-by").textContent(), "Meaning");
  const { hits } = await retrace.request("search", {
    query: "baking bread fermentation",
    limit: 6,
  });
  assert.ok(hits.some((hit) => hit.weak));
  await audit(popup, "popup");
  await popup.getByRole("button", { name: /Show \d+ weak match/ }).click();
  const badges = await popup.getByText("Weak", { exact: true }).count();
  assert.equal(badges, hits.filter((hit) => hit.weak).length);

  await search(popup, "kingfisher");
  assert.equal(await row(popup, LEDGER.title).locator("mark").textContent(), "kingfisher");
  const copy = await openedBy(retrace, () => popup.keyboard.press("Control+Enter"));
  assert.match(copy, /app\.html#item\/\d+\?q=kingfisher/);
  await button(popup, "Any time").click();
  await choose(popup, "7 days");
  await row(popup, LEDGER.title).waitFor({ state: "detached" });
  const rest = await openedBy(retrace, () => button(popup, "All results").click());
  assert.match(rest, /app\.html#search\?q=kingfisher&days=7$/);
});

test("the popup opens the side panel", async () => {
  const popup = await retrace.open("popup.html");
  await button(popup, "Open the side panel").click();
  const panels = () =>
    retrace.control.evaluate(() => chrome.runtime.getContexts({ contextTypes: ["SIDE_PANEL"] }));
  await until(async () => (await panels()).length === 1, "the side panel");
  await retrace.control.evaluate(() => chrome.sidePanel.setOptions({ enabled: false }));
});

test("a row shows the icon that the browser has cached, and asks no site for one", async () => {
  const icon = new URL("/icon.png", BREAD.url).href;
  const picture = readFileSync(new URL("../../extension/icons/32.png", import.meta.url));
  retrace.sites.serve(icon, (_, response) => response.end(picture));
  retrace.sites.serve(BREAD.url, `<link rel="icon" href="${icon}"><title>A site</title>`);
  await retrace.open(BREAD.url);
  const panel = await retrace.open("panel.html");
  await until(async () => {
    await panel.reload();
    await row(panel, BREAD.title).locator("img, .site-tile").waitFor();
    return row(panel, BREAD.title).locator("img").isVisible();
  }, "the cached icon");
  await row(panel, "the moon").locator('.site-tile[data-letter="n"]').waitFor();
  assert.ok(!retrace.sites.requests.some(({ url }) => url.includes("nightsky")));
});

/** With the weak hits unfolded. */
async function allTitles(page) {
  await page.evaluate(() => document.querySelector(".folded-hits")?.click());
  return titles(page);
}

test("hits by meaning join without moving the row that was chosen", async () => {
  const query = "a slow night journey needs water and light";
  const panel = await openUpset(retrace, "panel.html", { held: ["auto"] });
  const ranking = async (mode) =>
    (await retrace.request("search", { query, mode })).hits.map(({ title }) => title);
  const [byWords, final] = [await ranking("words"), await ranking("auto")];
  const moved = byWords.findIndex((title, at) => at > 0 && final[at] !== title);
  assert.ok(moved > 0, "the two rankings must differ for this test to show anything");

  await box(panel).fill(query);
  await becomes(() => allTitles(panel), byWords);
  for (let step = 0; step < moved; step++) await panel.keyboard.press("ArrowDown");
  await panel.evaluate("held = []");
  const others = final.filter((title) => title !== byWords[moved]);
  await becomes(() => allTitles(panel), others.toSpliced(moved, 0, byWords[moved]));
  assert.equal(await selected(panel).textContent(), byWords[moved]);
});

test("Search deeper shows the second pass's ranking", async () => {
  const query = "what to do when a server is overloaded";
  const panel = await retrace.open("panel.html");
  await search(panel, query);
  await panel.getByRole("button", { name: "Search deeper" }).click();
  await panel.getByText("Read closely").waitFor();
  const { hits } = await retrace.request("search", { query, mode: "thorough", limit: 30 });
  await becomes(
    () => allTitles(panel),
    hits.map(({ title }) => title),
  );
  assert.equal(hits[0].title, CHAT.title);
});

test("Enter, Escape and the arrows are left to an input method while it composes", async () => {
  const panel = await retrace.open("panel.html");
  await search(panel, "leaves ");
  const ime = await retrace.context.newCDPSession(panel);
  await ime.send("Input.imeSetComposition", { text: "は", selectionStart: 1, selectionEnd: 1 });
  await panel.locator(".search-box:not([data-busy])").waitFor();
  await panel.evaluate(() => {
    globalThis.taken = [];
    addEventListener("keydown", (event) => {
      taken.push([event.isComposing, event.defaultPrevented]);
      // A real input method keeps the key from the browser, which would empty the box on Escape.
      event.preventDefault();
    });
  });
  for (const key of ["ArrowDown", "Enter", "Escape"]) {
    await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code: key });
  }
  assert.deepEqual(await panel.evaluate("taken"), Array(3).fill([true, false]));
  assert.equal(await selected(panel).textContent(), (await titles(panel))[0]);

  await ime.send("Input.insertText", { text: "葉" });
  assert.equal(await box(panel).inputValue(), "leaves 葉");
  await panel.keyboard.press("Escape");
  assert.equal(await box(panel).inputValue(), "");
});

test("the operator help lists the operators and types the one chosen", async () => {
  const panel = await retrace.open("panel.html");
  await button(panel, "Search operators").click();
  await audit(panel, "operator help");
  await panel.getByRole("button", { name: "is:chat" }).click();
  await panel.keyboard.type("chat");
  assert.equal(await box(panel).inputValue(), "is:chat");
  await becomes(() => titles(panel), [CHAT.title]);
});

test("a search in another language is told once that meaning is English-only", async () => {
  const panel = await retrace.open("panel.html");
  await panel.evaluate(() => localStorage.clear());
  await search(panel, "почему луна красная");
  await panel.getByText("English-only").waitFor();
  await panel.reload();
  await search(panel, "почему луна красная");
  assert.equal(await panel.getByText("English-only").count(), 0);
});

test("a failed request is shown, and trying again works", async () => {
  const panel = await openUpset(retrace, "panel.html", { failing: ["timeline", "library"] });
  await panel.locator(".toast", { hasText: "The disk could not be read" }).waitFor();
  await button(panel, "Try again").waitFor();
  await audit(panel, "failed timeline");
  await panel.evaluate('failing = ["auto"]');
  await button(panel, "Try again").click();
  await row(panel, FIG.title).waitFor();

  await search(panel, "couchette");
  await panel.getByText("These results may be incomplete. The disk could not be read").waitFor();
  assert.deepEqual(await titles(panel), [TRAINS.title]);
});

test("a crash of the engine and a failure in the background are both shown", async () => {
  const panel = await retrace.open("panel.html");
  await row(panel, FIG.title).waitFor();
  const announce = (event) =>
    retrace.control.evaluate(
      ([channel, sent]) => new BroadcastChannel(channel).postMessage(sent),
      [EVENTS_CHANNEL, event],
    );
  await announce({ type: "crashed", error: { code: "internal", message: "The engine failed" } });
  await panel.getByRole("alert").getByText("The engine failed").waitFor();

  const problem = { code: "disk_full", message: "The disk is full" };
  const banner = panel.locator(".banner", { hasText: problem.message });
  await until(async () => {
    await announce({ type: "progress", status: { ...(await retrace.request("status")), problem } });
    return banner.isVisible();
  }, "the banner");
  await audit(panel, "background failures");
  await button(banner, "Dismiss").click();
  await banner.waitFor({ state: "detached" });
});

test("long, right-to-left and markup titles stay text and stay inside 360 px", async () => {
  await retrace.request("add", { items: AWKWARD });
  const panel = await retrace.open("panel.html");
  const [long, , rightToLeft, markup] = AWKWARD.map(({ title }) => row(panel, title));
  await markup.waitFor();
  await audit(panel, "panel timeline");
  const direction = (title) => getComputedStyle(title).direction;
  assert.equal(await rightToLeft.locator(".row-title").evaluate(direction), "rtl");
  await search(panel, "awkward");
  assert.ok((await long.boundingBox()).height < 80);
  await audit(panel, "panel hits");

  for (const { url, title } of [AWKWARD[1], AWKWARD[3]]) {
    const { id } = await retrace.request("get", { url });
    await panel.goto(retrace.url(`app.html#item/${id}`));
    await panel.getByRole("heading", { name: title }).waitFor();
    await audit(panel, "narrow reader");
  }
  assert.equal(await panel.locator('img[alt="planted"], a[href^="javascript"]').count(), 0);
});

test("every screen of the tab has one search box, and passes axe", async () => {
  const tab = await retrace.open("app.html#settings");
  const sections = await until(async () => {
    const links = await tab.locator(".tabs a").evaluateAll((all) => all.map(({ hash }) => hash));
    return links.length > 0 && links;
  });
  for (const hash of ["#search", "#search?q=leaves", "#ask", "#import", ...sections]) {
    await tab.goto(retrace.url(`app.html${hash}`));
    await tab.locator(".loading, [data-busy]").first().waitFor({ state: "detached" });
    assert.equal(await tab.locator('input[type="search"]').count(), 1, hash);
    await audit(tab, hash);
  }
  await tab.keyboard.press("/");
  await tab.keyboard.type("couchette");
  await becomes(() => selected(tab).textContent(), TRAINS.title);
  await tab.goBack();
  await tab.getByRole("heading", { name: "Settings" }).waitFor();
});

test("the settings show the assigned keys, change the overlay's, and switch sources", async () => {
  await retrace.approveHosts();
  const tab = await retrace.open("app.html#settings/shortcuts");
  const setting = (label) => tab.locator(".setting-row", { hasText: label });
  const commands = await tab.evaluate(() => chrome.commands.getAll());
  const { shortcut } = commands.find(({ name }) => name === "open-panel");
  assert.equal(await setting("Side panel").locator("kbd").textContent(), shortcut);

  await button(tab, "Change").click();
  await tab.keyboard.press("j");
  await tab.keyboard.press("Control+v");
  await tab.getByText("Ctrl+V is needed for typing").waitFor();
  await tab.keyboard.press("Alt+Shift+j");
  await setting("Overlay").getByText("Alt+Shift+J").waitFor();
  assert.deepEqual(await stored("overlayKey"), {
    code: "KeyJ",
    primary: false,
    shift: true,
    alt: true,
  });
  await button(tab, "Turn off").click();
  await becomes(() => stored("overlayKey"), null);
  await tab.reload();
  await button(tab, "Turn on").click();
  await setting("Overlay").getByText("Alt+Shift+J").waitFor();

  await tab.getByRole("link", { name: "Sources" }).click();
  await tab.getByRole("switch", { name: "Pages I read" }).click();
  await tab.getByRole("switch", { name: "Pages I read", checked: true }).waitFor();
  assert.equal(await stored("pages"), true);
});
