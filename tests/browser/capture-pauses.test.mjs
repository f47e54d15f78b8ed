// Nothing that appeared during a pause is stored, and nothing on either side of one is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";
import {
  append,
  assertNowhere,
  browsing,
  captured,
  duringPause,
  tabIdOf,
  textOf,
} from "../support/capture.mjs";
import { chatUrl, serveChat } from "../support/chat-mock.mjs";
import { file, importFiles } from "../support/transfer.mjs";

const retrace = await launch();
await retrace.onboard({ pages: true, chats: true });
const { configure, get, visit, afterAnotherCapture } = browsing(retrace);
await configure({ embeddingPaused: true });

const exchange = (page, prompt, reply) =>
  page.evaluate(
    ([asked, answer]) => {
      mock.ask(asked, answer);
      mock.stream("", true);
    },
    [prompt, reply],
  );

for (const layout of ["chatgpt", "claude", "gemini"]) {
  test(`on ${layout}, turns written during a pause stay out when the chat goes on or reopens`, async (t) => {
    const chat = { layout, id: `paused-${layout}`, turns: ["Name a duck", "A teal."] };
    const url = serveChat(retrace.sites, chat);
    const page = await visit(t, url);
    await captured(retrace, url, "teal");
    const secret = ["Is a smew rare?", "The smew is scarce."];
    await duringPause(retrace, () => exchange(page, ...secret));
    const later = ["Name a goose", "A brent."];
    await exchange(page, ...later);
    assert.equal(
      textOf(await captured(retrace, url, "brent")),
      [...chat.turns, ...later].join("\n"),
    );

    const last = ["Name a swan", "A whooper."];
    serveChat(retrace.sites, { ...chat, turns: [...chat.turns, ...secret, ...later, ...last] });
    await page.reload();
    const reopened = await captured(retrace, url, "whooper");
    assert.equal(textOf(reopened), [...chat.turns, ...later, ...last].join("\n"));
    await assertNowhere(retrace, "smew");
  });
}

test("a chat closed during a pause, mid-reply, keeps those turns out until Save now", async (t) => {
  const chat = { layout: "claude", id: "closed", turns: ["Name a gull", "A kittiwake."] };
  const url = serveChat(retrace.sites, chat);
  const page = await visit(t, url);
  await captured(retrace, url, "kittiwake");
  await duringPause(retrace, async () => {
    await page.evaluate(() => mock.ask("Is a skua a gull?", "A skua is"));
    await page.close();
  });
  const turns = [...chat.turns, "Is a skua a gull?", "A skua is not.", "Name a tern", "A noddy."];
  serveChat(retrace.sites, { ...chat, turns });
  const reopened = await visit(t, url);
  await captured(retrace, url, "noddy");
  await assertNowhere(retrace, "skua");
  await retrace.request("saveNow", { tabId: await tabIdOf(retrace, reopened) });
  assert.equal(textOf(await get(url)), turns.join("\n"));
});

/** Starts a new chat during a pause, and closes it before the site has given it an address. */
function abandonNewChat(t, layout, prompt, opening) {
  return duringPause(retrace, async () => {
    const page = await visit(t, serveChat(retrace.sites, { layout }));
    await page.evaluate((said) => mock.ask(...said), [prompt, opening]);
    await page.close();
  });
}

for (const layout of ["chatgpt", "gemini"]) {
  test(`on ${layout}, a new chat closed in a pause before it had an address stays out`, async (t) => {
    const secret = [`On ${layout}, how do I tell a garganey from a teal?`, "A garganey is paler."];
    await abandonNewChat(t, layout, secret[0], "A garganey");
    // As after a restart: only what is on disk can know the chat.
    await afterAnotherCapture(t);
    await retrace.stopEngine();
    const chat = { layout, id: `unnamed-${layout}`, title: "Garganey", turns: secret };
    const page = await visit(t, serveChat(retrace.sites, chat));
    await exchange(page, "Name a grebe", "A dabchick.");
    const item = await captured(retrace, page.url(), "dabchick");
    assert.deepEqual([item.title, textOf(item)], ["Name a grebe", "Name a grebe\nA dabchick."]);
    await assertNowhere(retrace, "garganey");
    await retrace.request("saveNow", { tabId: await tabIdOf(retrace, page) });
    await captured(retrace, page.url(), "paler");
    await retrace.request("forget", { url: page.url() });
  });
}

test("a chat abandoned in a pause takes nothing from others that open with its words", async (t) => {
  const question = "Which of the divers breed in Scotland?";
  await abandonNewChat(t, "chatgpt", "hi", "Hello");
  await abandonNewChat(t, "chatgpt", question, "The red");
  const turns = ["hi", "Hello!", "Name a rail", "A corncrake."];
  const older = await visit(t, serveChat(retrace.sites, { layout: "chatgpt", id: "hi", turns }));
  assert.equal(textOf(await captured(retrace, older.url(), "corncrake")), turns.join("\n"));

  const again = await visit(t, serveChat(retrace.sites, { layout: "chatgpt" }));
  await exchange(again, question, "The red-throated.");
  await again.evaluate(() => mock.name("asked-again", "Divers"));
  const item = await captured(retrace, chatUrl("chatgpt", "asked-again"), "throated");
  assert.equal(textOf(item), `${question}\nThe red-throated.`);
});

test("a chat begun in a pause and named after it keeps only its later turns", async (t) => {
  const page = await visit(t, serveChat(retrace.sites, { layout: "chatgpt" }));
  await duringPause(retrace, () => exchange(page, "A bittern?", "It booms."));
  await afterAnotherCapture(t);
  await page.evaluate(() => mock.name("named-late", "Bitterns"));
  await exchange(page, "Name an egret", "A cattle egret.");
  await captured(retrace, chatUrl("chatgpt", "named-late"), "cattle");
  await assertNowhere(retrace, "bittern");
});

test("an import leaves out the turns, chats and visits that are dated in a pause", async (t) => {
  const before = Date.now() - 60_000;
  const during = await duringPause(retrace, async () => Date.now());
  const message = (time, text, at) => ({
    uuid: `${time}-${at}`,
    sender: at % 2 ? "assistant" : "human",
    created_at: new Date(time).toISOString(),
    text,
  });
  const said = (time, ...texts) => texts.map((text, at) => message(time, text, at));
  const chats = [
    [...said(before, "Name a pipit", "A meadow pipit."), ...said(during, "A wryneck?", "Rare.")],
    said(during, "Is a wryneck a woodpecker?", "Yes."),
  ].map((chat_messages, at) => ({ uuid: `exported-${at}`, name: "Birds", chat_messages }));
  const visits = Object.entries({ Pipits: before, Wryneck: during }).map(([title, time]) => ({
    url: `https://exported.test/${title}`,
    title,
    time_usec: time * 1000,
  }));
  const files = [file("chats.json", chats), file("History.json", { "Browser History": visits })];
  await importFiles(retrace, await visit(t, "app.html#import"), ...files);
  const kept = await get(chatUrl("claude", "exported-0"));
  assert.deepEqual([textOf(kept), kept.notices], ["Name a pipit\nA meadow pipit.", ["withheld"]]);
  assert.equal((await get(visits[0].url)).title, "Pipits");
  await assertNowhere(retrace, "wryneck");
});

test("a reply that streams into a pause is kept only up to it", async (t) => {
  const url = serveChat(retrace.sites, { layout: "claude", id: "across" });
  const page = await visit(t, url);
  await page.evaluate(() => mock.ask("Name some owls", "The tawny"));
  await captured(retrace, url, "tawny");
  await duringPause(retrace, () => page.evaluate(() => mock.stream(", the scops", false)));
  await page.evaluate(() => mock.stream(" and the barn owl.", true));
  await exchange(page, "Name a hawk", "A goshawk.");
  assert.match(textOf(await captured(retrace, url, "goshawk")), /The tawny/);
  await assertNowhere(retrace, "scops");
});

test("a saved page that stays open carries on after a pause, less what came during it", async (t) => {
  const url = "https://open.test/";
  const page = await visit(t, url, "<p>Before</p>");
  await captured(retrace, url);
  await append(page, "Just before");
  await duringPause(retrace, async () => {
    await append(page, "A paused dotterel");
    // Long enough for the script to send, and be refused.
    await page.waitForTimeout(2000);
  });
  await captured(retrace, url, "Just before");
  await page.evaluate(() => document.body.lastChild.append(", still going"));
  await append(page, "Afterwards");
  const { text } = await captured(retrace, url, "Afterwards");
  assert.equal(text, "Before\n\nJust before\n\nAfterwards");
});

test("a page opened during a pause stays out through in-page links, until a real arrival", async (t) => {
  const url = "https://linked.test/guide?ref=x";
  const content = '<p>A private whimbrel</p><a href="#more">More</a>';
  const page = await duringPause(retrace, () => visit(t, url, content));
  await page.click("a");
  await page.evaluate(() => history.replaceState(null, "", "/guide"));
  await append(page, "Another whimbrel");
  await afterAnotherCapture(t);
  await page.evaluate(() => {
    history.pushState(null, "", "/next");
    document.body.replaceChildren("A public knot");
  });
  assert.equal((await captured(retrace, "https://linked.test/next")).text, "A public knot");
  assert.deepEqual([await get(url), await get("https://linked.test/guide")], [null, null]);
  await assertNowhere(retrace, "whimbrel");
});

test("reloading the extension lets in nothing from a pause", async (t) => {
  const saved = await visit(t, "https://reload.test/saved", "<p>Saved before</p>");
  const address = serveChat(retrace.sites, { layout: "claude", id: "reload", turns: ["A", "B"] });
  const chat = await visit(t, address);
  for (const tab of [saved, chat]) await captured(retrace, tab.url());
  const opened = await duringPause(retrace, async () => {
    await append(saved, "An added ruff");
    await exchange(chat, "Describe a ruff", "A ruff is a wader.");
    return visit(t, "https://reload.test/during", "<title>Ruff</title><p>An opened ruff</p>");
  });
  await retrace.reloadExtension();
  await afterAnotherCapture(t);
  await append(saved, "Added after");
  await exchange(chat, "Describe a stint", "A stint is small.");
  assert.equal((await captured(retrace, saved.url(), "after")).text, "Saved before\n\nAdded after");
  await captured(retrace, address, "small");
  assert.equal(await get(opened.url()), null);
  await assertNowhere(retrace, "ruff");
});

test("reloading the extension does not list a route that an app took during a pause", async (t) => {
  const app = await visit(t, "https://routed.test/", "<p>The app's front</p>");
  await captured(retrace, app.url());
  await duringPause(retrace, () =>
    app.evaluate(() => {
      history.pushState(null, "", "/route");
      document.title = "A routed phalarope";
      document.body.replaceChildren("A routed phalarope");
    }),
  );
  await retrace.reloadExtension();
  await afterAnotherCapture(t);
  await append(app, "Added after");
  await app.close();
  await afterAnotherCapture(t);
  assert.equal(await get("https://routed.test/route"), null);
  await assertNowhere(retrace, "phalarope");
});
