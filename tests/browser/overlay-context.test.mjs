// The overlay's preview, and putting several hits in a chat's message box.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { EDITORS, serveEditor } from "../support/chat-editors.mjs";
import { audit, becomes, box, button, choose, row } from "../support/library.mjs";
import { addListSamples, CHAIN, CODE, pasted, SCRIPT, WEAR } from "../support/list-samples.mjs";
import { closeOverlay, openOverlay, overlayHits } from "../support/overlay.mjs";

const retrace = await launch();
await retrace.onboard();
await addListSamples(retrace);
const MARKUP = '```\n\t<img src="quokka.png"> &amp;  </textarea></p>\n```';
await retrace.request("add", {
  items: [{ url: "https://zoo.example/", title: "Quokka", text: MARKUP }],
});

const chatBox = (page) => page.locator("[role=textbox], textarea");
const quoted = (markdown) => [...markdown.matchAll(/^## (.*)/gm)].map(([, title]) => title);

const draftOf = (page) => page.evaluate(() => globalThis.draft());

async function searchIn(t, editor, query) {
  const page = await retrace.open(serveEditor(retrace.sites, editor));
  t.after(() => page.close());
  await chatBox(page).focus();
  await page.keyboard.type("Given this:");
  const frame = await openOverlay(page);
  await box(frame).fill(query);
  return { page, frame, hits: await overlayHits(frame) };
}

async function inserted(page) {
  await until(async () => (await draftOf(page)).includes("##"), "the insertion");
  assert.ok(!(await page.evaluate(() => globalThis.sent)), "the message was sent");
  return draftOf(page);
}

for (const name of Object.keys(EDITORS)) {
  test(`several hits go into ${name} by the keyboard, unsent, with code on its lines`, async (t) => {
    const { page, frame, hits } = await searchIn(t, name, "chain sprocket");
    await page.keyboard.press("Shift+ArrowDown");
    await frame.getByText("2 selected").waitFor();
    await page.keyboard.press("Shift+ArrowDown");
    await frame.getByText("3 selected").waitFor();
    await page.evaluate(() => {
      globalThis.edits = 0;
      addEventListener("input", () => edits++, true);
    });
    await page.keyboard.press("Alt+Enter");
    const draft = await inserted(page);
    assert.ok((await page.evaluate(() => edits)) <= 1, "a site redraws at each edit");
    assert.deepEqual(
      quoted(draft),
      hits.map(({ title }) => title),
    );
    assert.ok(draft.startsWith("Given this:\n\n## "), draft);
    assert.ok(draft.includes(`\n\`\`\`python\n${CODE}\n\`\`\`\n`), draft);
    assert.ok(!draft.includes("very last word"), "only the passages that match are given");
    await page.keyboard.type("Why?");
    await becomes(() => draftOf(page), `${draft}Why?`);
    assert.ok(draft.endsWith("\n\n"));
  });

  test(`markup stays text in ${name}, when it is empty or has lost the focus`, async (t) => {
    const page = await retrace.open(serveEditor(retrace.sites, name));
    t.after(() => page.close());
    const { markdown } = await retrace.request("context", { query: "quokka" });
    const spaced = async () => (await draftOf(page)).replace(/\n{3,}/g, "\n\n");
    for (const times of [1, 2]) {
      await chatBox(page).blur();
      const frame = await openOverlay(page);
      await box(frame).fill("quokka");
      await overlayHits(frame);
      await page.keyboard.press("Alt+Enter");
      await becomes(spaced, `${markdown}\n\n`.repeat(times));
    }
    assert.ok(markdown.includes(MARKUP), markdown);
  });
}

test("by the pointer: the preview, its code, ticks and a size", async (t) => {
  const { page, frame } = await searchIn(t, "prosemirror", "gear ratios script");
  await becomes(() => frame.locator(".preview header h2").textContent(), SCRIPT.title);
  await button(frame, "Copy code").click();
  await button(frame, "Copied").waitFor();
  await box(frame).fill("is:page");
  await overlayHits(frame);
  for (const { title } of [WEAR, CHAIN]) await row(frame, title).locator(".row-lead").click();
  await becomes(() => frame.locator(".preview header h2").textContent(), CHAIN.title);
  await audit(page, "overlay with ticks", frame);
  assert.equal(await draftOf(page), "Given this:");
  await button(frame, "Medium").click();
  await choose(frame, "Short");
  await frame.getByRole("button", { name: "Put in chat" }).click();
  const draft = await inserted(page);
  assert.deepEqual(quoted(draft), [WEAR.title, CHAIN.title]);
  assert.ok(draft.length > 3000 && draft.length < 4020, `${draft.length} characters`);
  assert.equal(await pasted(retrace), CODE);

  await page.setViewportSize({ width: 392, height: 720 });
  const narrow = await openOverlay(page);
  await box(narrow).fill("chain");
  await overlayHits(narrow);
  await audit(page, "overlay, narrow", narrow);
});

test("closing the overlay takes back an insertion that is still on its way", async (t) => {
  const { page, frame } = await searchIn(t, "prosemirror", "cassette");
  await frame.evaluate(() => {
    const send = chrome.runtime.sendMessage;
    chrome.runtime.sendMessage = async (message) => {
      const reply = await send(message);
      if (message.type !== "hitContext") return reply;
      chrome.runtime.sendMessage = send;
      return new Promise((resolve) => {
        globalThis.release = () => resolve(reply);
      });
    };
  });
  await page.keyboard.press("Alt+Enter");
  await until(() => frame.evaluate(() => "release" in globalThis), "the request");
  await closeOverlay(page);
  await openOverlay(page);
  await frame.evaluate(() => globalThis.release());
  await box(frame).fill("gear ratios script");
  await overlayHits(frame);
  await page.keyboard.press("Alt+Enter");
  assert.deepEqual(quoted(await inserted(page)), [SCRIPT.title]);
});
