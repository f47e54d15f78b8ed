// The documented messages, as a script sends them from one of the extension's pages.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";

const retrace = await launch();
const page = { url: "https://a.example/heron?b=2&a=1", title: "Heron", time: 1e12 };
const text = "The grey heron stands still in the shallows.";
const turns = [
  { role: "user", text: "How do otters keep warm?" },
  { role: "assistant", text: "Their dense fur traps air." },
];
const chat = { url: "https://chatgpt.com/c/abc-123", title: "Otters", time: 2e12, turns };

test("add needs no configure, and get takes any spelling", async () => {
  const added = await retrace.send({ type: "add", items: [{ ...page, text }, chat] });
  assert.deepEqual(added, { ok: true, value: { added: 2, updated: 0 } });
  assert.deepEqual(await retrace.request("add", { items: [chat] }), { added: 0, updated: 1 });
  const spelling = "https://a.example/heron?a=1&utm_medium=x&b=2#top";
  assert.equal((await retrace.request("get", { url: spelling })).text, text);
  assert.deepEqual((await retrace.request("get", { url: chat.url })).turns, turns);
  assert.equal(await retrace.request("get", { url: "https://a.example/" }), null);
});

test("search answers in every mode, and an empty query lists the newest", async () => {
  await retrace.settled();
  const { items, pending } = await retrace.request("status");
  assert.deepEqual({ items, pending }, { items: 2, pending: 0 });
  for (const mode of [undefined, "auto", "words", "meaning", "thorough"]) {
    const { hits } = await retrace.request("search", { query: "otter fur", mode, limit: 1 });
    const [{ url, title, kind, excerpt, score }, ...rest] = hits;
    assert.deepEqual([url, title, kind, rest], [chat.url, "Otters", "conversation", []]);
    assert.match(excerpt, /otters|fur/);
    assert.ok(Number.isFinite(score));
  }
  const { hits } = await retrace.request("search", { query: "" });
  assert.deepEqual(
    hits.map((hit) => hit.kind),
    ["conversation", "page"],
  );
});

test("ask quotes the archive, and refuses what it has nothing on", async () => {
  const answered = await retrace.request("ask", { question: "How do otters stay warm?" });
  assert.equal(answered.refused, false);
  assert.match(answered.answer, /fur/);
  assert.deepEqual(answered.sources[0], { url: chat.url, title: "Otters" });
  assert.ok((await retrace.request("ask", { question: "Who won the 1966 World Cup?" })).refused);
});

test("configure answers with the settings in force, and pages needs its permission", async () => {
  const { pages, chats, history } = await retrace.request("configure", {
    settings: { chats: true },
  });
  assert.deepEqual({ pages, chats, history }, { pages: false, chats: true, history: false });
  const refused = await retrace.send({ type: "configure", settings: { pages: true } });
  assert.equal(refused.error.code, "forbidden");
  await retrace.grantHosts();
  const granted = await retrace.request("configure", { settings: { pages: true } });
  assert.deepEqual([granted.pages, granted.chats], [true, true]);
});

test("a bad message gets a coded error that names the field, and the next one works", async () => {
  const bad = [
    [null, "bad_request", "type"],
    ["search", "bad_request", "type"],
    [{ type: 7 }, "bad_request", "type"],
    [{ type: "dance" }, "unknown_type", "type"],
    [{ type: "search" }, "bad_request", "query"],
    [{ type: "search", query: "a", mode: "psychic" }, "bad_request", "mode"],
    [{ type: "search", query: "a", limit: -1 }, "bad_request", "limit"],
    [{ type: "search", query: "a", limit: 1001 }, "bad_request", "limit"],
    [{ type: "get", url: "nowhere" }, "bad_request", "url"],
    [{ type: "forget" }, "bad_request", "url"],
    [{ type: "ask", question: [] }, "bad_request", "question"],
    [{ type: "add", items: [{ ...page, text: 5 }] }, "bad_request", "items[0].text"],
    [{ type: "add", items: [{ ...chat, time: "now" }] }, "bad_request", "items[0].time"],
    [{ type: "configure" }, "bad_request", "settings"],
    [{ type: "configure", settings: { chats: "yes" } }, "bad_request", "settings.chats"],
    [{ type: "configure", settings: { colour: 1 } }, "bad_request", "settings.colour"],
  ];
  for (const [message, code, field] of bad) {
    const { ok, error } = await retrace.send(message);
    assert.deepEqual([ok, error?.code], [false, code], JSON.stringify(message));
    assert.ok(error.message.includes(field), `"${error.message}" does not name ${field}`);
  }
  assert.equal((await retrace.request("status")).items, 2);
});

test("half a surrogate pair, as a cut string has, is stored as a replacement mark", async () => {
  const url = "https://cut.example/";
  await retrace.control.evaluate(
    (at) =>
      chrome.runtime.sendMessage({
        type: "add",
        items: [{ url: at, title: "Cut", text: "An otter 🦦".slice(0, -1) }],
      }),
    url,
  );
  assert.equal((await retrace.request("get", { url })).text, "An otter \ufffd");
});

test("requests sent all at once to a stopped engine are each answered once", async () => {
  await retrace.stopServiceWorker();
  await retrace.stopEngine();
  const items = Array.from({ length: 30 }, (_, n) => ({
    url: `https://many.example/${n}`,
    title: "Many",
    text: `Number ${n}.`,
  }));
  const replies = await Promise.all(items.map((item) => retrace.request("add", { items: [item] })));
  assert.deepEqual(replies, Array(30).fill({ added: 1, updated: 0 }));
});

test("forget counts what it removed", async () => {
  assert.deepEqual(await retrace.request("forget", { url: page.url }), { forgotten: 1 });
  assert.deepEqual(await retrace.request("forget", { url: page.url }), { forgotten: 0 });
  assert.deepEqual((await retrace.request("search", { query: "heron", mode: "words" })).hits, []);
});
