// Chats as their pages fetch them, alone and beside the markup.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, outsideData } from "../support/browser.mjs";
import {
  assertNowhere,
  browsing,
  captured,
  duringPause,
  tabIdOf,
  textOf,
} from "../support/capture.mjs";
import { chatUrl, numberedTurns, serveChat } from "../support/chat-mock.mjs";
import {
  chatgptPage,
  claudeChat,
  geminiPage,
  serveFetchingPage,
  serveResponse,
} from "../support/fetching-chats.mjs";

const retrace = await launch();
await retrace.onboard({ chats: true });
const { sites } = retrace;
const { visit, get, configure } = browsing(retrace);

const claudeApi = (id) =>
  `https://claude.ai/api/organizations/o/chat_conversations/${id}?tree=True`;
const chatgptApi = (id) => `https://chatgpt.com/backend-api/conversations/${id}`;
const geminiApi = (call, n) =>
  `https://gemini.google.com/_/BardChatUi/data/batchexecute?rpcids=${call}&f.sid=${n}`;
const texts = (item) => item.turns.map(({ text }) => text);

/** Opens a Claude chat that shows no markup and fetches `body`. */
async function openClaude(t, id, body) {
  serveResponse(sites, claudeApi(id), body);
  serveFetchingPage(sites, chatUrl("claude", id), { first: [claudeApi(id)] });
  const page = await visit(t, chatUrl("claude", id));
  await page.evaluate(() => loaded);
  return page;
}

/** A tab's responses are sent in order, so once this one is in, the earlier have been judged. */
async function thenAnother(page, id) {
  serveResponse(sites, claudeApi(id), claudeChat(id, ["A later prompt", "A later reply"]));
  await page.evaluate(
    ([path, api]) => {
      history.pushState(null, "", path);
      return load(api);
    },
    [`/chat/${id}`, claudeApi(id)],
  );
  await captured(retrace, chatUrl("claude", id), "A later reply");
}

test("opening a chat keeps it whole, with its artifact, attachment and dates, and asks for nothing", async (t) => {
  const attachments = [{ file_name: "lease.txt", extracted_content: "No bassoons after nine" }];
  const artifact = { type: "tool_use", name: "create_file", input: { file_text: "Dear landlord" } };
  const body = claudeChat("w1", [
    { content: [{ type: "text", text: "Is this fair?" }], attachments },
    { content: [artifact, { type: "text", text: "Here is a letter." }] },
  ]);
  const before = sites.requests.length;
  const page = await openClaude(t, "w1", body);
  const item = await captured(retrace, chatUrl("claude", "w1"), "Here is a letter.");
  assert.deepEqual(texts(item), [
    "Is this fair?\n\n[Attached: lease.txt]\n\nNo bassoons after nine",
    "Dear landlord\n\nHere is a letter.",
  ]);
  assert.deepEqual([item.title, item.notices], ["Fetched chat", []]);
  assert.deepEqual([item.firstSeen, item.seen.length], [Date.UTC(2025, 2, 3), 1]);
  assert.deepEqual(await page.evaluate(() => loaded), [JSON.stringify(body)]);
  assert.equal(sites.requests.slice(before).filter(({ url }) => url.includes("/api/")).length, 1);
  await assertNowhere(retrace, "hushtoken");
});

test("the page's own fetch fails, aborts and names itself as it did before", async (t) => {
  sites.serve(claudeApi("dead1"), (request) => request.destroy());
  sites.serve(claudeApi("slow1"), (_, response) => response.writeHead(200).write("{"));
  const page = await openClaude(t, "w2", "<html>Not JSON");
  const errors = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  const seen = await page.evaluate(
    async ([dead, slow]) => {
      const stop = new AbortController();
      // It answers with the headers, while the body never ends.
      const response = await fetch(slow, { signal: stop.signal });
      stop.abort();
      const failures = [fetch(dead), response.text(), fetch("http://[")];
      const names = await Promise.all(failures.map((it) => it.catch(({ name }) => name)));
      return [...names, fetch.name, String(fetch).includes("native code")];
    },
    [claudeApi("dead1"), claudeApi("slow1")],
  );
  assert.deepEqual(seen, ["TypeError", "AbortError", "TypeError", "fetch", true]);
  await thenAnother(page, "w2-later");
  assert.deepEqual([errors, await get(chatUrl("claude", "w2"))], [[], null]);
});

test("pages of messages and the markup make one transcript, which goes on live", async (t) => {
  const turns = numberedTurns(12);
  const url = serveChat(sites, { layout: "chatgpt", id: "w3", turns, mounted: 4 });
  // The mock's policy would forbid it to fetch.
  const html = `<!doctype html><title></title><script type="module" src="/mock.js"></script>
    <script type="application/json" id="setup">${JSON.stringify({
      layout: "chatgpt",
      site: { path: "/c/", suffix: " - ChatGPT" },
      mounted: 4,
      renames: [],
      chat: { id: "w3", title: "Paged", turns },
    })}</script>`;
  sites.serve(url, html);
  const pages = [
    [`${chatgptApi("w3")}?num_turns=3`, 6, 12],
    [`${chatgptApi("w3")}/messages?before=w3-6`, 2, 6],
    [`${chatgptApi("w3")}/messages?before=w3-2`, 0, 2],
  ];
  const page = await visit(t, url);
  await captured(retrace, url, "Answer 12");
  for (const [api, from, to] of pages) {
    serveResponse(sites, api, chatgptPage("w3", turns, from, to));
    await page.evaluate((at) => fetch(at).then((it) => it.json()), api);
    const item = await captured(retrace, url, ({ turns: kept }) => kept.length === 12 - from);
    assert.deepEqual(texts(item), turns.slice(from));
    assert.deepEqual(item.notices, from > 0 ? ["partial"] : []);
  }
  await page.evaluate(() => {
    mock.ask("One more", "A live");
    mock.stream(" reply", true);
  });
  const item = await captured(retrace, url, "A live reply");
  assert.deepEqual([texts(item), item.copies], [[...turns, "One more", "A live reply"], undefined]);
});

test("Gemini's chat is read from its XHR", async (t) => {
  const [url, api] = [chatUrl("gemini", "a4"), geminiApi("hNvQHb", 4)];
  serveResponse(sites, api, geminiPage("a4", "Why is the sea salty?", "Rivers carry **salt**."));
  serveFetchingPage(sites, url, { first: [api] });
  await visit(t, url);
  const item = await captured(retrace, url);
  assert.deepEqual(texts(item), ["Why is the sea salty?", "Rivers carry **salt**."]);
});

test("a chat that is fetched ahead is kept only once it is opened, and never under another", async (t) => {
  serveResponse(sites, claudeApi("ahead5"), claudeChat("ahead5", ["Hovered only", "Quokka"]));
  const page = await openClaude(t, "w5", claudeChat("other5", ["Forged", "Wombat"]));
  await page.evaluate((api) => load(api), claudeApi("ahead5"));
  await thenAnother(page, "w5-later");
  for (const word of ["Quokka", "Wombat"]) await assertNowhere(retrace, word);
  await page.evaluate(() => history.pushState(null, "", "/chat/ahead5"));
  await captured(retrace, chatUrl("claude", "ahead5"), "Quokka");
});

test("a chat that its response calls temporary is kept by neither witness", async (t) => {
  const page = await openClaude(
    t,
    "w6",
    claudeChat("w6", ["Hush", "Numbat"], { is_temporary: true }),
  );
  await page.evaluate(async () => {
    await new Promise((next) => setTimeout(next, 50));
    document.querySelector("main").innerHTML = `<div data-testid="user-message">Hush</div>
      <div data-is-streaming="false"><div class="standard-markdown">Numbat</div></div>`;
  });
  const saved = await retrace.request("saveNow", { tabId: await tabIdOf(retrace, page) });
  assert.equal(saved.skipped.reason, "neverKept");
  await thenAnother(page, "w6-later");
  await assertNowhere(retrace, "Numbat");
});

test("turns written in a pause stay out until Save now, and a forgotten chat stays out", async (t) => {
  const inPause = await duringPause(retrace, async () => {
    await retrace.request("status");
    return Date.now() - 1;
  });
  const after = Date.now();
  const turns = [
    "Before",
    "Early",
    ["Secret", inPause],
    ["Bilby", inPause],
    ["After", after],
    ["Late", after],
  ];
  const [url, body] = [chatUrl("claude", "w7"), claudeChat("w7", turns)];
  const page = await openClaude(t, "w7", body);
  const item = await captured(retrace, url, "Late");
  assert.deepEqual(
    [texts(item), item.notices],
    [["Before", "Early", "After", "Late"], ["withheld"]],
  );
  await retrace.request("saveNow", { tabId: await tabIdOf(retrace, page) });
  assert.deepEqual(texts(await get(url)), ["Before", "Early", "Secret", "Bilby", "After", "Late"]);

  await retrace.request("forget", { url });
  await page.reload();
  await page.evaluate(() => loaded);
  await thenAnother(page, "w7-later");
  assert.equal(await get(url), null);
});

test("with chats off, nothing of ours runs in the page's world", async (t) => {
  const worlds = async () =>
    (await retrace.control.evaluate(() => chrome.scripting.getRegisteredContentScripts())).map(
      ({ world }) => world,
    );
  assert.deepEqual(await worlds(), ["MAIN"]);
  t.after(() => configure({ chats: true }));
  await configure({ chats: false });
  assert.deepEqual(await worlds(), []);
});

const samples = outsideData("sources");
const sample = (name) => readFileSync(join(samples.path, name), "utf8");

test("real responses of the three sites give their turns", { skip: samples.skip }, async (t) => {
  const roles = ({ turns }) => turns.map(({ role }) => role[0]).join("");
  const id = "00000000-0000-4000-8000-000000000001";
  await openClaude(t, id, sample("claude-2026-10-chat.json"));
  const claude = await captured(retrace, chatUrl("claude", id), "adapts to light and dark mode");
  assert.deepEqual([claude.title, roles(claude)], ["Tiny HTML hello page", "ua"]);
  assert.match(textOf(claude), /Keep it under 10 lines.*<title>Hello/s);
  assert.doesNotMatch(textOf(claude), /Preparing a simple|File created/);

  const tree = sample("chatgpt-2026-04-canvas.json");
  const chatgpt = chatUrl("chatgpt", JSON.parse(tree).id);
  const api = chatgpt.replace("/c/", "/backend-api/conversation/");
  serveResponse(sites, api, tree);
  serveFetchingPage(sites, chatgpt, { first: [api] });
  await visit(t, chatgpt);
  assert.equal(roles(await captured(retrace, chatgpt)), "uaua");

  const first = ["list", "chat-page1", "chat-page2"].map((name, at) => {
    const address = geminiApi(at === 0 ? "MaZiqc" : "hNvQHb", name);
    serveResponse(sites, address, sample(`gemini-2026-${name}.txt`));
    return address;
  });
  const gemini = chatUrl("gemini", "000000000000a002");
  serveFetchingPage(sites, gemini, { first });
  await visit(t, gemini);
  const item = await captured(retrace, gemini, "text 33");
  assert.deepEqual(
    [item.title, texts(item)],
    ["text 3", ["text 33", "text 34", "text 7", "text 13"]],
  );
  assert.ok(item.turns.every(({ gapBefore }) => !gapBefore));
  assert.equal(await get(chatUrl("gemini", "000000000000a000")), null);
});
