// The overlay on a chat site: its keys, its hits and where they open.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DEFAULT_SETTINGS } from "../../extension/generated/protocol.ts";
import { launch, until } from "../support/browser.mjs";
import { serveChat } from "../support/chat-mock.mjs";
import { audit, becomes, box, button, openedBy, selected } from "../support/library.mjs";
import {
  closeOverlay,
  focusedOverlay,
  OVERLAY_KEY,
  openOverlay,
  overlayHits,
  overlayIsArmed,
  searchOverlay,
} from "../support/overlay.mjs";

const DAY_MS = 86_400_000;
const OTTERS = {
  url: "https://rivers.example/otters",
  title: "How otters sleep",
  text: "Sea otters wrap themselves in kelp so that they do not drift away at night.",
};
const ITEMS = [
  OTTERS,
  {
    url: "https://coast.example/forests",
    title: "Kelp forests of the North Pacific, and why they vanish when the urchins move in",
    text: "Kelp grows half a metre a day, and shelters fish, snails and seals.",
  },
  {
    url: "https://claude.ai/chat/broth",
    title: "Making dashi",
    turns: [
      { role: "user", text: "What goes into a Japanese broth?" },
      { role: "assistant", text: "Steep dried kelp in cold water, then add bonito flakes." },
    ],
  },
].map((item, age) => ({ ...item, time: Date.now() - age * 9 * DAY_MS }));

const retrace = await launch();
await retrace.onboard();
await retrace.request("add", { items: ITEMS });
await retrace.settled();
for (const { url, title } of ITEMS) retrace.sites.serve(url, `<title>${title}</title>`);

const chatBox = (page) => page.locator("[role=textbox], textarea");
const draftOf = async (page) =>
  (await chatBox(page).evaluate((element) => element.value)) ?? chatBox(page).innerText();
const keysHeard = (page) => page.evaluate(() => heard);

/** A chat with the caret in its box. The page notes each key that it hears, as early as it can. */
async function openChat(t, layout = "claude") {
  const page = await retrace.open(serveChat(retrace.sites, { layout, id: layout, turns: ["Hi"] }));
  t.after(() => page.close());
  await page.evaluate(() => {
    globalThis.heard = [];
    const note = ({ key, ctrlKey, metaKey }) => {
      if (!/^(Control|Meta|Alt|Shift)$/.test(key)) heard.push(ctrlKey || metaKey ? `^${key}` : key);
    };
    addEventListener("keydown", note, true);
  });
  await chatBox(page).focus();
  return page;
}

async function searchFor(page, query) {
  const frame = await openOverlay(page);
  await box(frame).fill(query);
  return { frame, hits: await overlayHits(frame) };
}

test("keys typed straight after the shortcut all reach the overlay, and none the page", async (t) => {
  const page = await openChat(t);
  await chatBox(page).fill("my draft");
  await page.keyboard.press("ArrowLeft");
  await overlayIsArmed(page);
  // First while the frame loads, then while it is shown again.
  for (let round = 0; round < 3; round++) {
    await page.keyboard.press(OVERLAY_KEY);
    await page.keyboard.type("sea oxx");
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("tters wrap themselves in kelp");
    const frame = await until(() => focusedOverlay(page));
    await becomes(() => box(frame).inputValue(), "sea otters wrap themselves in kelp");
    await closeOverlay(page);
  }
  await page.keyboard.type("!");
  assert.equal(await draftOf(page), "my draf!t");
  assert.deepEqual(await keysHeard(page), ["ArrowLeft", "!"]);
});

test("Escape puts the caret back where it was in a plain text box", async (t) => {
  const page = await openChat(t, "chatgptSignedOut");
  await page.keyboard.type("my draft");
  await page.keyboard.press("ArrowLeft");
  await searchOverlay(page, "kelp");
  await page.keyboard.type("!");
  assert.equal(await draftOf(page), "my draf!t");
});

test("hits show their icon, site, date and marks; the arrows move and Enter opens", async (t) => {
  const page = await openChat(t);
  const { frame, hits } = await searchFor(page, "kelp");
  assert.equal(hits.length, 3);
  const otters = frame.getByRole("option", { name: OTTERS.title });
  assert.equal(await otters.locator(".row-site").textContent(), "rivers.example");
  assert.match(await otters.locator(".row-date").textContent(), /\w/);
  assert.equal(await otters.locator("mark").textContent(), "kelp");
  await otters.locator('.site-tile[data-letter="r"]').waitFor();
  await audit(page, "overlay", frame);

  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await becomes(() => selected(frame).textContent(), hits[1].title);
  const opened = await openedBy(retrace, () => page.keyboard.press("Enter"));
  assert.equal(opened.split("#")[0], hits[1].url);
  await becomes(() => page.evaluate(() => document.activeElement.role), "textbox");
});

test("Cmd/Ctrl+Enter and the button open the stored copy", async (t) => {
  const page = await openChat(t);
  const { id } = await retrace.request("get", { url: OTTERS.url });
  const ways = [
    () => page.keyboard.press("ControlOrMeta+Enter"),
    (frame) => frame.getByRole("button", { name: "Open in Retrace" }).click(),
  ];
  for (const open of ways) {
    const { frame } = await searchFor(page, "otters");
    const opened = await openedBy(retrace, () => open(frame));
    assert.ok(opened.startsWith(retrace.url(`app.html#item/${id}?q=otters`)), opened);
    await becomes(() => box(frame).count(), 0);
  }
});

test("a second press hands the key to the site, and a click outside closes", async (t) => {
  const page = await openChat(t, "chatgpt");
  await openOverlay(page);
  assert.deepEqual(await keysHeard(page), []);
  await page.keyboard.press(OVERLAY_KEY);
  await becomes(() => keysHeard(page), ["^k"]);
  await becomes(() => focusedOverlay(page), undefined);

  await openOverlay(page);
  await page.mouse.click(5, 5);
  await becomes(() => page.evaluate(() => document.activeElement.id), "prompt-textarea");
});

test("Escape and Enter belong to an input method while it composes", async (t) => {
  const page = await openChat(t);
  const { frame } = await searchFor(page, "otters");
  const tabs = retrace.context.pages().length;
  for (const key of ["Escape", "Enter"]) {
    await box(frame).dispatchEvent("keydown", { key, isComposing: true });
  }
  await box(frame).fill("dashi");
  assert.equal((await overlayHits(frame))[0].title, "Making dashi");
  assert.equal(retrace.context.pages().length, tabs);
});

test("Alt+Enter, held down, inserts the hit once and presses no key on the page", async (t) => {
  const page = await openChat(t);
  await searchFor(page, "otters");
  await page.keyboard.down("Alt");
  await page.keyboard.down("Enter");
  await page.keyboard.down("Enter");
  await until(async () => (await draftOf(page)).includes(OTTERS.text), "the passage");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.keyboard.up("Alt");
  assert.equal((await draftOf(page)).split(OTTERS.url).length, 2);
  assert.deepEqual(await keysHeard(page), []);
});

test("Tab goes round the open overlay, either way, and never to the page", async (t) => {
  const page = await openChat(t);
  const { frame } = await searchFor(page, "otters");
  const focused = () =>
    frame.evaluate(() => document.hasFocus() && document.activeElement.textContent);
  await page.keyboard.press("Shift+Tab");
  assert.equal(await focused(), "Open↵");
  await page.keyboard.press("Tab");
  assert.equal(await focusedOverlay(page), frame);
  assert.deepEqual(await keysHeard(page), []);
});

test("the key can be changed and turned off in open tabs, and works on any layout", async (t) => {
  const setKey = (overlayKey) => retrace.request("configure", { settings: { overlayKey } });
  t.after(() => setKey(DEFAULT_SETTINGS.overlayKey));
  const page = await openChat(t);
  await setKey({ code: "KeyJ", primary: false, shift: false, alt: true });
  await overlayIsArmed(page, "Alt");
  await page.keyboard.press(OVERLAY_KEY);
  assert.deepEqual(await keysHeard(page), ["^k"]);

  const keyboard = await retrace.context.newCDPSession(page);
  const pressWithAlt = (key, code) =>
    keyboard.send("Input.dispatchKeyEvent", { type: "rawKeyDown", modifiers: 1, key, code });
  for (const [key, code] of Object.entries({ о: "KeyJ", j: "KeyC" })) {
    await pressWithAlt(key, code);
    await until(() => focusedOverlay(page), "the key on a Russian and a Dvorak layout");
    await closeOverlay(page);
  }

  await setKey(null);
  await until(async () => {
    await pressWithAlt("j", "KeyJ");
    return (await keysHeard(page)).includes("j");
  });
});

test("it searches the active project, and offers the others", async (t) => {
  const activate = (activeProject) => retrace.request("configure", { settings: { activeProject } });
  t.after(() => activate(DEFAULT_SETTINGS.activeProject));
  await activate((await retrace.request("createProject", { name: "Work" })).id);
  const { frame, hits } = await searchFor(await openChat(t), "otters");
  assert.deepEqual(hits, []);
  await button(frame, "Search all projects").click();
  await becomes(() => selected(frame).textContent(), OTTERS.title);
});

test("it outlasts the service worker, and a page that removes its frame", async (t) => {
  const page = await openChat(t);
  await searchOverlay(page, "otters");
  await retrace.stopServiceWorker();
  assert.equal((await searchOverlay(page, "dashi"))[0].title, "Making dashi");
  await page.locator("retrace-layer").evaluate((layer) => layer.remove());
  assert.equal((await searchOverlay(page, "otters"))[0].title, OTTERS.title);
});

test("overlay.html searches as a tab of its own", async (t) => {
  const page = await retrace.open("overlay.html");
  t.after(() => page.close());
  await box(page).fill("dashi");
  assert.equal((await overlayHits(page))[0].title, "Making dashi");
});

test("after an update, a tab that stayed open gets one working overlay", async (t) => {
  const page = await openChat(t);
  await searchOverlay(page, "otters");
  await retrace.reloadExtension();
  await becomes(() => page.locator("retrace-layer").count(), 0);
  assert.equal((await searchOverlay(page, "dashi"))[0].title, "Making dashi");
  assert.equal(await page.locator("retrace-layer").count(), 1);
});
