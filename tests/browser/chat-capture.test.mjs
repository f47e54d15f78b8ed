// Capturing chats from mocks of each site's layouts.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { launch } from "../support/browser.mjs";
import { assertNowhere, captured, tabIdOf, textOf } from "../support/capture.mjs";
import { chatUrl, LAYOUTS, numberedTurns, serveChat } from "../support/chat-mock.mjs";

const retrace = await launch();
await retrace.onboard({ chats: true });
await retrace.request("configure", { settings: { embeddingPaused: true } });

const textsOf = (item) => item.turns.map((turn) => turn.text);
const call = (page, method, ...args) =>
  page.evaluate(([name, values]) => mock[name](...values), [method, args]);

async function openChat(t, options) {
  const url = serveChat(retrace.sites, options);
  const page = await retrace.open(url);
  t.after(() => page.close());
  return { url, page };
}

/** A rename is captured like any change, so it shows that the page has been read since. */
async function afterNextRead(page, url, layout) {
  const title = `Renamed ${performance.now()}`;
  await page.evaluate(
    (to) => Object.assign(document, { title: to }),
    title + LAYOUTS[layout].suffix,
  );
  return captured(retrace, url, (item) => item.title === title);
}

/** Longer than the script waits between reads. */
const lagBehind = (page) => page.waitForTimeout(700);

for (const layout of Object.keys(LAYOUTS)) {
  describe(layout, { concurrency: true }, () => {
    test("streamed, regenerated and edited replies are stored once, complete", async (t) => {
      const turns = ["Name a bird:\n  a wading one", "<p>A heron.</p>"];
      const { url, page } = await openChat(t, {
        layout,
        id: `live-${layout}`,
        title: "Birds",
        turns,
      });
      const opened = await captured(retrace, url, "heron");
      assert.equal(opened.title, "Birds");
      const start = ["Name a bird:\n  a wading one", "A heron."];
      assert.deepEqual(
        opened.turns.map(({ role, text }) => [role, text]),
        [
          ["user", start[0]],
          ["assistant", start[1]],
        ],
      );
      assert.ok(!opened.notices.includes("partial"));

      await page.locator("[role=textbox], textarea").fill("an unsent draft");
      await call(page, "ask", "Another?", "An eg");
      const asked = await captured(retrace, url, "Another?");
      assert.deepEqual(textsOf(asked).slice(0, 3), [...start, "Another?"]);
      await call(page, "stream", "ret", false);
      await afterNextRead(page, url, layout);
      await call(page, "stream", ".", true);
      assert.deepEqual(textsOf(await captured(retrace, url, "egret.")), [
        ...start,
        "Another?",
        "An egret.",
      ]);

      await call(page, "regenerate", "A st");
      await call(page, "stream", "ork.", true);
      assert.deepEqual(textsOf(await captured(retrace, url, "stork")), [
        ...start,
        "Another?",
        "A stork.",
      ]);

      await call(page, "ask", "A smaller one?", "A sn", 2);
      await call(page, "stream", "ipe.", true);
      assert.deepEqual(textsOf(await captured(retrace, url, "snipe")), [
        ...start,
        "A smaller one?",
        "A snipe.",
      ]);
    });

    test("a reply cut off by closing the tab is kept so far, until it is seen whole", async (t) => {
      const chat = { layout, id: `closed-${layout}`, turns: ["Hello", "Hello there."] };
      const { url, page } = await openChat(t, chat);
      await captured(retrace, url, "there");
      await call(page, "ask", "Why is the sea salty?", "Rivers");
      await captured(retrace, url, "salty");
      await call(page, "stream", " carry miner", false);
      await page.close();
      const start = [...chat.turns, "Why is the sea salty?"];
      const cut = await captured(retrace, url, "miner");
      assert.deepEqual(textsOf(cut), [...start, "Rivers carry miner"]);
      assert.ok(cut.notices.includes("partial"));

      const turns = [...start, "Rivers carry minerals to it."];
      await openChat(t, { ...chat, turns });
      const whole = await captured(retrace, url, (item) => !item.notices.includes("partial"));
      assert.deepEqual(textsOf(whole), turns);
    });

    test("a long chat keeps its order across jumps and reloads, and is partial until whole", async (t) => {
      const turns = numberedTurns(40);
      const { url, page } = await openChat(t, { layout, id: `long-${layout}`, turns, mounted: 6 });
      let stored = textsOf(await captured(retrace, url, turns.at(-1)));
      const scrollTo = async (turn) => {
        await call(page, "scrollToTurn", turn);
        const item = await captured(retrace, url, (item) => textsOf(item).includes(turns[turn]));
        const texts = textsOf(item);
        assert.deepEqual(
          texts,
          turns.filter((text) => texts.includes(text)),
        );
        assert.ok(stored.every((text) => texts.includes(text)));
        if (texts.length < 40) assert.ok(item.notices.includes("partial"));
        stored = texts;
      };
      for (const turn of [34, 8, 22]) await scrollTo(turn);
      await page.reload();
      for (let turn = 32; turn >= 0; turn -= 4) {
        await scrollTo(turn);
        await afterNextRead(page, url, layout);
      }
      const whole = await captured(retrace, url, (item) => !item.notices.includes("partial"));
      assert.deepEqual(textsOf(whole), turns);
    });

    test("switching chats files no turn under the wrong one", async (t) => {
      const [first, second] = [`first-${layout}`, `second-${layout}`];
      const { url, page } = await openChat(t, {
        layout,
        id: first,
        turns: ["Hello", "About otters."],
      });
      await captured(retrace, url, "otters");
      await call(page, "navigate", LAYOUTS[layout].path + second, "Second");
      await lagBehind(page);
      assert.equal(await retrace.request("get", { url: chatUrl(layout, second) }), null);
      await call(page, "show", { id: second, turns: ["Hello", "About voles."] });
      const item = await captured(retrace, chatUrl(layout, second), "voles");
      assert.deepEqual([item.title, ...textsOf(item)], ["Second", "Hello", "About voles."]);
      assert.deepEqual(textsOf(await retrace.request("get", { url })), ["Hello", "About otters."]);
    });
  });
}

describe("waiting on the page", { concurrency: true }, () => {
  const TEMPORARY = { chatgpt: "/?temporary-chat=true", claude: "/new?incognito", gemini: "/app" };
  for (const [layout, path] of Object.entries(TEMPORARY)) {
    test(`a temporary chat on ${layout} is stored nowhere, not even by Save now`, async (t) => {
      const chat = { id: `kept-${layout}`, turns: ["Keep this", "Kept."] };
      const { url, page } = await openChat(t, { layout, ...chat });
      await captured(retrace, url);
      await call(page, "navigate", path);
      await page.evaluate(() =>
        document.querySelector("chat-window")?.classList.add("is-temporary-chat"),
      );
      await call(page, "show", { turns: ["Say walrus", "walrus"] });
      await lagBehind(page);
      const [tab] = await retrace.control.evaluate(
        (at) => chrome.tabs.query({ url: at }),
        page.url(),
      );
      const state = await retrace.request("saveNow", { tabId: tab.id });
      assert.deepEqual(state, { item: null, skipped: { reason: "neverKept" } });

      await page.evaluate(() =>
        document.querySelector("chat-window")?.classList.remove("is-temporary-chat"),
      );
      await call(page, "navigate", new URL(url).pathname);
      await lagBehind(page);
      await call(page, "show", chat);
      assert.deepEqual(textsOf(await afterNextRead(page, url, layout)), chat.turns);
      await assertNowhere(retrace, "walrus");
    });
  }

  test("a reply whose streaming flag sticks after Stop is stored once it stays still", async (t) => {
    const { url, page } = await openChat(t, { layout: "chatgpt", id: "stopped" });
    await call(page, "ask", "Count", "One, two");
    const isWhole = (item) => item.turns.length === 2 && !item.notices.includes("partial");
    await captured(retrace, url, "two");
    assert.deepEqual(textsOf(await captured(retrace, url, isWhole)), ["Count", "One, two"]);
  });

  test("a reply is kept as it streams, and on switching to another chat", async (t) => {
    const { url, page } = await openChat(t, { layout: "claude", id: "streaming" });
    await call(page, "ask", "List the tides", "Spring");
    assert.ok((await captured(retrace, url, "Spring")).notices.includes("partial"));
    await page.evaluate(() => {
      mock.stream(" and ebb", false);
      mock.navigate("/chat/switched", "Switched");
      mock.show({ id: "switched", turns: ["Other", "Another reply."] });
    });
    await captured(retrace, chatUrl("claude", "switched"), "Another reply.");
    const left = await captured(retrace, url, "and ebb");
    assert.deepEqual(textsOf(left), ["List the tides", "Spring and ebb"]);
  });
});

test("a new chat is stored under its real id, never the provisional one", async (t) => {
  const { page } = await openChat(t, { layout: "chatgpt" });
  await call(page, "ask", "Explain neap tides", "They");
  await call(page, "name", "local-chatgpt%3A77", "");
  await call(page, "stream", " are weak.", true);
  await lagBehind(page);
  await assertNowhere(retrace, "neap");
  await call(page, "name", "real-77", "");
  const item = await captured(retrace, chatUrl("chatgpt", "real-77"), "weak");
  assert.deepEqual(
    [item.title, ...textsOf(item)],
    ["Explain neap tides", "Explain neap tides", "They are weak."],
  );
  assert.ok(!item.notices.includes("undated"));
});

test("rereading an old chat keeps its date, and writing in it moves the date", async (t) => {
  const [url, time] = [chatUrl("claude", "old"), Date.UTC(2024, 2, 5)];
  const turns = [
    { role: "user", text: "Old question" },
    { role: "assistant", text: "Old answer" },
  ];
  await retrace.request("add", { items: [{ url, title: "Old", time, turns }] });
  const { page } = await openChat(t, {
    layout: "claude",
    id: "old",
    turns: turns.map(({ text }) => text),
  });
  assert.deepEqual((await afterNextRead(page, url, "claude")).seen, [time]);
  await call(page, "ask", "New question", "New");
  assert.ok((await captured(retrace, url, "New question")).seen.at(-1) > Date.now() - 600_000);
});

test("a chat that the site does not date is marked as first seen", async (t) => {
  const { url } = await openChat(t, { layout: "gemini", id: "undated", turns: numberedTurns(2) });
  assert.ok((await captured(retrace, url)).notices.includes("undated"));
});

test("code, maths, tables, links and documents become Markdown", async (t) => {
  const tex = (
    source,
    display,
  ) => `<span class="katex"><math display="${display}"><semantics><mi>x</mi>
    <annotation encoding="application/x-tex">${source}</annotation></semantics></math>
    <span class="katex-html" aria-hidden="true">x</span></span>`;
  const reply = `<h2>Plan</h2><script>track()</script>
    <p>Call   <span data-markdown-copy="inline-code">a\`b</span>,\n<b>then</b> read
      <a href="https://example.test/a_(b)">the [old] guide</a> <a href="javascript:go()">here</a>.</p>
    <p># not a heading, [nor](a link)</p>
    <div data-markdown-copy="code-block"><div data-markdown-copy="exclude">Python<button>Run</button></div>
      <div class="cm-content" data-language="python" contenteditable="true"><div class="cm-line">if a:</div><div
      class="cm-line">    b  =  "\`\`\`"</div><div class="cm-gap"></div></div></div>
    <ol start="3"><li><p>Outer</p><ul><li>Inner ${tex("x^2", "inline")}</li></ul></li></ol>
    ${tex("\\sum_i i", "block")}<div class="math-block" data-math="a+b">ab</div>
    <table><tr><th>Pin</th><th>Use</th></tr><tr><td>1</td><td>in | out</td></tr></table>
    <div data-markdown-copy="rich-block"><div data-markdown-copy-content><p>Canvas text</p></div></div>
    <blockquote><p>The epilogue</p></blockquote>`;
  const prompt = "Fix   this:\n```\nx  =  1\n```";
  const { url } = await openChat(t, { layout: "chatgpt", id: "rich", turns: [prompt, reply] });
  const expected = [
    "## Plan",
    "Call `` a`b ``, then read [the \\[old\\] guide](https://example.test/a_%28b%29) here.",
    "\\# not a heading, [nor]\\(a link)",
    '````python\nif a:\n    b  =  "```"\n⋯\n````',
    "3. Outer\n   - Inner $x^2$",
    "$$\n\\sum_i i\n$$",
    "$$\na+b\n$$",
    "| Pin | Use |\n| --- | --- |\n| 1 | in \\| out |",
    "Canvas text",
    "> The epilogue",
  ];
  assert.deepEqual(textsOf(await captured(retrace, url)), [
    "Fix this:\n```\nx  =  1\n```",
    expected.join("\n\n"),
  ]);
  const { hits } = await retrace.request("search", { query: "epilogue", mode: "words" });
  assert.deepEqual(
    hits.map((hit) => hit.url),
    [url],
  );
});

test("with chats off nothing is stored until Save now, or a reload once they are on", async (t) => {
  await retrace.request("configure", { settings: { chats: false } });
  const saved = await openChat(t, {
    layout: "claude",
    id: "by-hand",
    turns: ["Define tarn", "A lake."],
  });
  const waiting = await openChat(t, {
    layout: "claude",
    id: "waiting",
    turns: ["Define col", "A pass."],
  });
  await lagBehind(waiting.page);
  await assertNowhere(retrace, "define");
  const { item } = await retrace.request("saveNow", { tabId: await tabIdOf(retrace, saved.page) });
  assert.equal(item.kind, "conversation");
  assert.equal(textOf(await retrace.request("get", { url: saved.url })), "Define tarn\nA lake.");
  await retrace.request("configure", { settings: { chats: true } });
  await waiting.page.reload();
  await captured(retrace, waiting.url, "A pass.");
});
