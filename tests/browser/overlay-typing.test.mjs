// Typing as the overlay opens, when some keys go to the page and the rest to the frame. The frame's
// messages are held and let through one by one, so each order of arrival is forced.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { serveChat } from "../support/chat-mock.mjs";
import { becomes, box } from "../support/library.mjs";
import {
  closeOverlay,
  focusedOverlay,
  OVERLAY_KEY,
  openOverlay,
  overlayIsArmed,
} from "../support/overlay.mjs";

const retrace = await launch();
await retrace.onboard();
await retrace.context.grantPermissions(["clipboard-read", "clipboard-write"]);

function holdMessages() {
  if (location.pathname !== "/overlay.html") return;
  const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
  globalThis.held = null;
  Object.defineProperty(MessagePort.prototype, "onmessage", {
    set(listener) {
      set.call(this, (event) => (held ? held.push(() => listener(event)) : listener(event)));
    },
  });
}

const page = await retrace.context.newPage();
await page.addInitScript(holdMessages);
await page.goto(serveChat(retrace.sites, { layout: "claude", id: "typing", turns: ["Hi"] }));
await page.evaluate(() => {
  globalThis.heard = [];
  const types = ["keydown", "keypress", "beforeinput", "textInput", "input", "paste"];
  for (const type of [...types, "compositionupdate", "compositionend"]) {
    addEventListener(type, ({ key }) => /^(Control|Meta)$/.test(key) || heard.push(type), true);
  }
});
const chatBox = page.locator("[role=textbox]");
await chatBox.focus();
const session = await retrace.context.newCDPSession(page);

const type = (text) => () => page.keyboard.type(text);
const press = (key) => () => page.keyboard.press(key);
const commit = (text) => () => page.keyboard.insertText(text);
const compose = (text) => () =>
  session.send("Input.imeSetComposition", {
    text,
    selectionStart: text.length,
    selectionEnd: text.length,
  });
const composeAndCommit = (spelling, text) => () => compose(spelling)().then(commit(text));
const WORD = process.platform === "darwin" ? "Alt" : "Control";

const hold = (frame) => frame.evaluate(() => Object.assign(globalThis, { held: [] }) && null);
const letOneThrough = (frame) => frame.evaluate(() => held.shift()?.());
const letAllThrough = (frame) =>
  frame.evaluate(() => {
    for (const deliver of held) deliver();
    held = null;
  });
const query = (frame) => () => box(frame).inputValue();

async function loadedFrame() {
  const frame = await openOverlay(page);
  await closeOverlay(page);
  await frame.locator("input").waitFor({ state: "detached" });
  return frame;
}

/** Opens the overlay, up to where the frame has been told to take the focus and has not heard. */
async function openToTheBrink() {
  const frame = await loadedFrame();
  await hold(frame);
  await page.keyboard.press(OVERLAY_KEY);
  await frame.waitForFunction(() => held.length > 0, null, { polling: 10 });
  await letOneThrough(frame);
  await frame.waitForFunction(() => held.length > 0, null, { polling: 10 });
  return frame;
}

async function letFocusMove(frame) {
  await letOneThrough(frame);
  await until(() => focusedOverlay(page), "the frame to take the focus");
}

const SCRIPTS = {
  letters: ["quilt", type("q"), type("ui"), type("lt")],
  Backspace: [
    "sea ot",
    type("sea ox"),
    type("x"),
    press("Backspace"),
    press("Backspace"),
    type("t"),
  ],
  "the caret keys": [
    "a kelp",
    type("klp"),
    press("Home"),
    press("ArrowRight"),
    type("e"),
    press("Home"),
    type("a "),
  ],
  "deleting a word, or all": [
    "sea otter",
    type("no"),
    press("ControlOrMeta+a"),
    type("sea urchin"),
    press(`${WORD}+Backspace`),
    type("otter"),
  ],
  paste: ["a giant kelp bed", type("a "), press("ControlOrMeta+v"), type(" bed")],
  "an input method": ["a你好b", type("a"), composeAndCommit("ni", "你"), commit("好"), type("b")],
};

for (const [name, [expected, ...steps]] of Object.entries(SCRIPTS)) {
  test(`the page's keys come first, however late they reach the frame: ${name}`, async () => {
    await page.evaluate(() => navigator.clipboard.writeText("giant\nkelp"));
    for (let inPage = 1; inPage <= steps.length; inPage++) {
      const frame = await openToTheBrink();
      for (const step of steps.slice(0, inPage)) await step();
      await letFocusMove(frame);
      for (const step of steps.slice(inPage)) await step();
      await letAllThrough(frame);
      await page.keyboard.press("End");
      await page.keyboard.type("!");
      await becomes(query(frame), `${expected}!`);
      await closeOverlay(page);
    }
    assert.deepEqual(await page.evaluate(() => heard), []);
  });
}

test("a key that goes to the page between two that go to the frame keeps its place", async () => {
  const frame = await openOverlay(page);
  await page.keyboard.type("qu");
  await hold(frame);
  await page.evaluate(() => window.focus());
  await until(async () => !(await focusedOverlay(page)), "the page to have the keyboard");
  await page.keyboard.type("i");
  await frame.waitForFunction(() => held.length > 0, null, { polling: 10 });
  await letAllThrough(frame);
  await becomes(query(frame), "qui");
  await until(() => focusedOverlay(page), "the frame to have the keyboard again");
  await page.keyboard.type("lt");
  await becomes(query(frame), "quilt");
  await closeOverlay(page);
});

test("a late key does not disturb a composition in the frame", async () => {
  const frame = await openToTheBrink();
  await page.keyboard.type("a");
  await letFocusMove(frame);
  await compose("n")();
  await letAllThrough(frame);
  await composeAndCommit("ni", "你")();
  await page.keyboard.type("b");
  await becomes(query(frame), "a你b");
  await closeOverlay(page);
});

test("a composition that begins in the page ends there, in view", async () => {
  const frame = await loadedFrame();
  await hold(frame);
  await page.keyboard.press(OVERLAY_KEY);
  await compose("ni")();
  await letAllThrough(frame);
  await box(frame).waitFor();
  await retrace.screenshot(page, "overlay-composing");
  await composeAndCommit("nihao", "你好")();
  await until(() => focusedOverlay(page));
  await becomes(query(frame), "你好");
  await closeOverlay(page);
});

test("a composition that the frame cuts short keeps its letters, once", async () => {
  const frame = await openToTheBrink();
  await compose("ni")();
  await letFocusMove(frame);
  await page.keyboard.type("b");
  await letAllThrough(frame);
  await becomes(query(frame), "nib");
  await closeOverlay(page);
});

test("Escape as the frame is about to take the focus leaves it in the chat box", async () => {
  const frame = await openToTheBrink();
  await page.keyboard.press("Escape");
  await until(() => frame.isDetached(), "the frame to go");
  await page.keyboard.type("mine");
  assert.equal(await chatBox.innerText(), "mine");
});

test("fast typing from the moment of the shortcut arrives whole", async () => {
  const typed = "quilt stuffing sickens sleeper";
  await overlayIsArmed(page);
  for (let round = 0; round < 6; round++) {
    await page.keyboard.press(OVERLAY_KEY);
    await page.keyboard.type(typed);
    await becomes(query(await until(() => focusedOverlay(page))), typed);
    await closeOverlay(page);
  }
});
