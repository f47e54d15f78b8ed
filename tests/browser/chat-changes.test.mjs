// A chat site changes its markup or its routes: the text is kept, and the person is told.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import {
  asContentScript,
  assertNowhere,
  browsing,
  captured,
  duringPause,
  textOf,
} from "../support/capture.mjs";
import { LAYOUTS, serveChat } from "../support/chat-mock.mjs";
import { MARKUP } from "../support/chat-mock-markup.js";

const retrace = await launch();
const { configure, get, visit } = browsing(retrace);
await retrace.onboard({ chats: true, history: true });
await configure({ embeddingPaused: true });

const TURNS = ["Name a bird", "<p>A heron.</p>", "Another?", "<p>An egret.</p>"];
const SAID = ["Name a bird", "A heron.", "Another?", "An egret."];
const ID = "3b1f6c1e-52a4-4d0e-9a71-0c5d2e8f4a1";
/** Every name but those that the mock's own script needs. */
const EVERYTHING = ["data-(?!scroller|list)[\\w-]+", "\\bclass(?==)", "(?<=</?)[a-z]+(-[a-z]+)+"];

const isTold = (item) => item.notices.includes("layoutNotRecognised");
const saysAll = (item) => SAID.every((words) => textOf(item).includes(words));
const call = (page, method, ...args) =>
  page.evaluate(([name, values]) => mock[name](...values), [method, args]);

async function open(t, options) {
  const url = serveChat(retrace.sites, { turns: TURNS, ...options });
  return { url, page: await visit(t, url) };
}

function badgeAt(url) {
  return retrace.control.evaluate(async (at) => {
    const tab = (await chrome.tabs.query({})).find((tab) => tab.url === at);
    return chrome.action.getTitle({ tabId: tab.id });
  }, url);
}

const warns = (url, words) => until(async () => words.test(await badgeAt(url)), "the badge");

/** A chat of which nothing is known has been kept, so one opened before it has had its chance. */
async function afterAnotherFallback(t) {
  const { url } = await open(t, { layout: "claude", id: crypto.randomUUID(), renames: EVERYTHING });
  await captured(retrace, url);
}

/** A pattern for each attribute, class, custom tag and naming value in a layout's markup. */
function namesIn({ shell, row, pairs, chatAttribute }) {
  const turns = ["user", "assistant"].map((role) => ({ role, id: "0", html: "", number: 0 }));
  const rows = (pairs ? [turns] : turns.map((turn) => [turn])).map((it) => row(it, { id: "0" }));
  const html = `${shell}${rows.join("")} ${chatAttribute ?? ""}`;
  const found = (pattern) => [...html.matchAll(pattern)].flatMap((match) => match[1].split(" "));
  const names = [
    ...found(/\s(data-(?!scroller|list)[\w-]+|aria-[a-z]+|id(?==))/g),
    ...found(/<([a-z]+(?:-[a-z]+)+)/g),
    ...found(/(?:class|data-test-?id|data-cds)="([^"]+)"/g),
    ...found(/[:"](user|assistant)"/g),
  ];
  return [...new Set(names)].filter(Boolean).map((name) => `(?<![\\w-])${name}(?![\\w-])`);
}

/** Names that nothing else stands in for. Of the rest, a change may pass unremarked. */
const NEEDED = {
  chatgpt: `user assistant data-turn-key data-user-message-bubble data-markdown-text-style
    data-chatgpt-search-message-ids data-app-action-timeline-scroll`,
  chatgptSignedOut: `user assistant id data-message-role data-conversation-transcript
    data-user-message-copy data-assistant-markdown data-message-complete`,
  chatgptPrevious:
    "user assistant data-testid data-message-author-role whitespace-pre-wrap markdown",
  claude: `transcript-row user-message assistant-message data-testid data-turn-key
    data-perf-reply-text data-autoscroll-container`,
  claudePrevious: "user-message data-testid data-is-streaming",
  gemini: `conversation-container user-query query-text model-response message-content markdown id
    chat-history-container`,
};

describe("each name in turn", { concurrency: true }, () => {
  for (const layout of Object.keys(LAYOUTS)) {
    test(layout, async (t) => {
      const needed = new Set(NEEDED[layout].split(/\s+/));
      const { page } = await open(t, { layout, id: `plain-${layout}` });
      for (const [at, pattern] of ["^$", ...namesIn(MARKUP[layout])].entries()) {
        const name = pattern.match(/\)(.*)\(/)?.[1];
        const chat = { layout, id: `${layout}-${at}`, turns: TURNS, renames: [pattern] };
        const url = serveChat(retrace.sites, chat);
        await page.goto(url);
        const mustTell = needed.delete(name);
        const item = await captured(retrace, url, (it) => saysAll(it) && (isTold(it) || !mustTell));
        assert.equal(item.title, "A chat", name);
        assert.doesNotMatch(textOf(item), /Sidebar entry/, name);
        if (!name) assert.ok(!isTold(item));
        if (isTold(item)) await warns(url, /layout not recognised/);
        if (!item.turns) continue;
        const spoken = item.turns.map(({ role, text }, at) => [role, text.includes(SAID[at])]);
        const roles = SAID.map((_, at) => [at % 2 ? "assistant" : "user", true]);
        assert.deepEqual(spoken, roles, `${name}: ${JSON.stringify(item.turns)}`);
      }
      assert.deepEqual([...needed], []);
    });
  }
});

describe("other changes", { concurrency: true }, () => {
  for (const layout of ["chatgptSignedOut", "claude", "gemini"]) {
    test(`with every name changed, a chat on ${layout} is kept as a page`, async (t) => {
      const { url } = await open(t, { layout, id: `all-${layout}`, renames: EVERYTHING });
      const item = await captured(retrace, url, saysAll);
      assert.deepEqual([item.kind, isTold(item)], ["page", true]);
      assert.doesNotMatch(textOf(item), /Sidebar entry/);
      await warns(url, /text was kept/);
    });
  }

  test("a reply that streams with no mark is kept whole", async (t) => {
    const renames = ["data-talvt-turn-state"];
    const { url, page } = await open(t, { layout: "chatgpt", id: "unmarked", renames });
    await call(page, "ask", "Count", "One");
    for (const word of ["two", "three", "four", "five"]) {
      await page.waitForTimeout(400);
      await call(page, "stream", ` ${word}`, false);
    }
    const { turns } = await captured(retrace, url, (it) => isTold(it) && /five/.test(textOf(it)));
    assert.deepEqual(
      turns.map(({ text }) => text),
      [...SAID, "Count", "One two three four five"],
    );
  });

  test("one reply in new markup is kept among the others, until the site is known again", async (t) => {
    const { url, page } = await open(t, { layout: "claude", id: "mixed" });
    await captured(retrace, url, saysAll);
    await page.evaluate(() => {
      const card = `<new-card>${"Bitterns boom in the reeds. ".repeat(9)}</new-card>`;
      document.querySelector("[data-perf-reply-text]").insertAdjacentHTML("afterend", card);
    });
    assert.ok(isTold(await captured(retrace, url, "Bitterns")));
    await page.reload();
    await captured(retrace, url, (item) => !isTold(item));
  });

  test("a chat with no title of its own goes by its first prompt", async (t) => {
    const { url, page } = await open(t, { layout: "claude", id: "titles" });
    await page.evaluate(() => Object.assign(document, { title: "Waders | Claude" }));
    await captured(retrace, url, (item) => item.title === "Waders");
    const untitled = await open(t, { layout: "claude", id: "untitled", title: "New chat" });
    assert.equal((await captured(retrace, untitled.url)).title, SAID[0]);
  });

  for (const [layout, path, id, isKnown] of [
    ["gemini", "/spark/chat/1f", "1f", true],
    ["claude", "/cowork/cse_01Ab", "named-otherwise-in-the-page", true],
    ["chatgpt", "/g/g-p-1/shared/c/ab-1", "ab-1", true],
    ["claude", `/spaces/7/thread/${ID}0`, `${ID}0`, false],
    ["gemini", "/thread?id=7", "7", false],
  ]) {
    test(`a chat at ${path} is a conversation${isKnown ? "" : ", with a warning"}`, async (t) => {
      const item = await captured(retrace, (await open(t, { layout, path, id })).url, saysAll);
      assert.deepEqual([item.kind, isTold(item)], ["conversation", !isKnown]);
    });
  }

  test("on a new route with new markup a chat is kept, and the site's own pages are not", async (t) => {
    const prose = (word) => `<main><p>${`The ${word} is described here at length. `.repeat(9)}</p>`;
    const box = "<textarea></textarea>";
    const pages = {
      "/settings/profile": prose("quagga") + box,
      [`/project/${ID}1`]: prose("quagga") + box,
      [`/console/tokens/${ID}2`]: `${prose("quagga")}${box}<input value="Name">`,
      "/news/today": prose("quagga"),
    };
    for (const [path, html] of Object.entries(pages))
      await visit(t, `https://claude.ai${path}`, html);
    const url = "https://claude.ai/rooms/7";
    await visit(t, url, `${prose("okapi")}${box}<dialog open><p>quagga@a.test</p></dialog>`);
    assert.ok(isTold(await captured(retrace, url, "okapi")));
    await afterAnotherFallback(t);
    await assertNowhere(retrace, "quagga");
  });

  test("a chat with no address is not kept, nor is a blank address a visit", async (t) => {
    const turns = ["Say tapir", "tapir"];
    const { url } = await open(t, { layout: "claude", path: "/assistant", turns });
    await warns(url, /not saved/);
    const blanks = [];
    for (const layout of ["chatgpt", "claude", "gemini"])
      blanks.push((await open(t, { layout, turns, renames: EVERYTHING })).url);
    await afterAnotherFallback(t);
    await assertNowhere(retrace, "tapir");
    const { hits } = await retrace.request("search", { query: "", limit: 1000 });
    assert.ok(hits.some((hit) => hit.url === url && hit.kind === "visit"));
    assert.ok(!hits.some((hit) => blanks.includes(hit.url)));
  });

  test("a temporary chat stays out, though it lingers under another's address", async (t) => {
    const turns = ["Say walrus", "walrus"];
    const path = "/new?incognito";
    const unknown = await open(t, { layout: "claude", path, turns, renames: EVERYTHING });
    await call(unknown.page, "navigate", "/chat/after-incognito");
    // Gemini's mark of a temporary chat is gone, and the person picks another chat from the list.
    const { page } = await open(t, { layout: "gemini", path: "/u/1/app", turns });
    await page.evaluate(() => {
      const link = Object.assign(document.querySelector("nav a"), { href: "/app/picked" });
      link.addEventListener("click", (event) => {
        event.preventDefault();
        mock.navigate(link.pathname);
      });
      link.click();
    });
    await afterAnotherFallback(t);
    await call(unknown.page, "show", { id: "after-incognito", turns: TURNS });
    await call(page, "show", { id: "picked", turns: TURNS });
    for (const tab of [unknown.page, page]) await captured(retrace, tab.url(), saysAll);
    await assertNowhere(retrace, "walrus");
  });
});

test("a late capture of the chat that a tab has left does not change its badge", async (t) => {
  for (const isChanged of [true, false]) {
    const renames = isChanged ? ["data-autoscroll-container"] : [];
    const { url, page } = await open(t, { layout: "claude", id: `shown-${isChanged}`, renames });
    await captured(retrace, url, saysAll);
    if (isChanged) await warns(url, /not recognised/);
    const left = `https://claude.ai/chat/left-${isChanged}`;
    const turns = [{ role: "user", text: "Name a fish" }];
    const late = { url: left, title: "", turns, reachesEnd: true, live: false };
    await asContentScript(retrace, page, {
      type: "captureChat",
      ...late,
      unrecognised: !isChanged,
    });
    assert.equal(isTold(await get(left)), !isChanged);
    assert.equal(/not recognised/.test(await badgeAt(url)), isChanged);
  }
});

const WAYS = {
  "inferred replies": { renames: ["model-response"] },
  "a page": { renames: EVERYTHING },
  "a new route": { path: "/thread/" },
};
const openEachWay = (t, name, turns) =>
  Promise.all(
    Object.values(WAYS).map(({ renames, path }, at) => {
      const id = `${name}-${at}`;
      return open(t, { layout: "gemini", id, turns, renames, path: path && path + id });
    }),
  );

test("however a changed chat is read, turns from a pause stay out, also on reopening", async (t) => {
  const chats = await openEachWay(t, "paused", TURNS);
  for (const { url } of chats) await captured(retrace, url, saysAll);
  await duringPause(retrace, async () => {
    for (const { page } of chats) {
      await call(page, "ask", "Say narwhal", "A narwhal");
      await call(page, "stream", ".", true);
    }
  });
  for (const { url } of chats)
    await captured(retrace, url, (it) => it.notices.includes("withheld"));
  await openEachWay(t, "paused", [...TURNS, "Say narwhal", "A narwhal."]);
  await afterAnotherFallback(t);
  await assertNowhere(retrace, "narwhal");
});

test("however a changed chat is read, a rule holds, and so does the chats source", async (t) => {
  const turns = ["Say dugong", "A dugong."];
  await retrace.request("setRule", { pattern: "gemini.google.com", level: "nothing" });
  const ruled = await openEachWay(t, "ruled", turns);
  await afterAnotherFallback(t);
  for (const { url } of ruled) assert.equal(await get(url), null);

  await retrace.onboard({ pages: true, chats: false });
  const { url } = await open(t, { layout: "claude", id: "7", path: "/thread/7", turns });
  const fields = { url, title: "", text: "A dugong.", openedAt: Date.now() };
  const { page } = await open(t, { layout: "claude", id: "off", turns, renames: EVERYTHING });
  await asContentScript(retrace, page, { type: "capturePage", ...fields });
  assert.equal((await retrace.request("pageState", { url })).skipped.reason, "sourceOff");
  await assertNowhere(retrace, "dugong");
});
