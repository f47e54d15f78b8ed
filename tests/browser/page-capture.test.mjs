// When a page is captured, and what is kept of it.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { MAX_TEXT_CHARS } from "../../extension/generated/protocol.ts";
import { launch, until } from "../support/browser.mjs";
import {
  asContentScript,
  assertNowhere,
  browsing,
  captured,
  tabIdOf,
} from "../support/capture.mjs";
import { serveChat } from "../support/chat-mock.mjs";
import { makePdf } from "../support/pdf.mjs";

const retrace = await launch({ ignoreDefaultArgs: ["--disable-back-forward-cache"] });
const { configure, get, visit, afterAnotherCapture } = browsing(retrace);
const fixture = (name) =>
  readFileSync(new URL(`../fixtures/pages/${name}`, import.meta.url), "utf8");

const setBody = (page, html) =>
  page.evaluate((to) => {
    document.body.innerHTML = to;
  }, html);

test("a tab that was open before the first-run choices is captured only after them", async (t) => {
  await retrace.grantHosts();
  await visit(t, "https://early.test/", "<p>An early kestrel</p>");
  assert.equal(await get("https://early.test/"), null);
  await configure({ pages: true, chats: true, embeddingPaused: true });
  await captured(retrace, "https://early.test/", "kestrel");
});

describe("what is kept", { concurrency: 4 }, () => {
  for (const name of ["article", "docs", "manual", "forum", "table"]) {
    test(`${name}: the whole main text and nothing else, leaving the page as it was`, async (t) => {
      const url = `https://kinds.test/${name}`;
      const html = fixture(`${name}.html`);
      const page = await visit(t, url, html);
      assert.equal((await captured(retrace, url)).text, fixture(`${name}.txt`).trim());
      const unchanged = (source) =>
        document.documentElement.outerHTML ===
        Document.parseHTMLUnsafe(source).documentElement.outerHTML;
      assert.ok(await page.evaluate(unchanged, html));
    });
  }

  test("nothing typed is stored, nor the page's echo of it", async (t) => {
    const url = "https://forms.test/";
    const fields = '<input><textarea></textarea><div contenteditable></div><p id="preview"></p>';
    const page = await visit(t, url, `<p>Write to us.</p>${fields}`);
    await page.fill("input", "narwhal one");
    await page.fill("textarea", "my **narwhal** secret");
    await page.fill("[contenteditable]", "narwhal three");
    await page.evaluate(() => {
      document.getElementById("preview").innerHTML = "my <b>narwhal</b> secret";
      document.body.append("Nearly done.");
    });
    assert.equal((await captured(retrace, url, "Nearly")).text, "Write to us.\n\nNearly done.");
  });

  test("each route of an app gets only its own text", async (t) => {
    const page = await visit(t, "https://app.test/a", "<p>heron</p>");
    await captured(retrace, "https://app.test/a");
    await page.evaluate(() => {
      history.pushState(null, "", "/b");
      setTimeout(() => document.body.replaceChildren("otter"), 300);
    });
    assert.equal((await captured(retrace, "https://app.test/b")).text, "otter");

    await page.evaluate(() => {
      history.pushState(null, "", "/slow");
      document.body.insertAdjacentHTML("beforeend", "<p>Loading</p>");
      setTimeout(() => document.body.replaceChildren("stoat"), 1200);
    });
    assert.equal((await captured(retrace, "https://app.test/slow")).text, "stoat");
    assert.equal((await get("https://app.test/a")).text, "heron");
    assert.equal((await get("https://app.test/b")).text, "otter");
  });

  test("hash routes and bare queries are items; anchors and tracking are not", async (t) => {
    const page = await visit(t, "https://routes.test/#/inbox", "<p>lapwing inbox</p>");
    await captured(retrace, "https://routes.test/#/inbox");
    await page.goto("https://routes.test/#/plans");
    await setBody(page, "<p>lapwing plans</p>");
    await captured(retrace, "https://routes.test/#/plans");
    retrace.sites.serve("https://routes.test/guide", "<p>lapwing guide</p>");
    retrace.sites.serve("https://routes.test/title.cgi", "<p>lapwing title</p>");
    for (const path of [
      "guide#one",
      "guide#two",
      "title.cgi?11",
      "guide?utm_source=x",
      "title.cgi?12",
    ]) {
      await page.goto(`https://routes.test/${path}`);
      await captured(retrace, page.url());
    }
    const { hits } = await retrace.request("search", { query: "lapwing", mode: "words" });
    assert.equal(hits.length, 5);
    assert.equal((await get("https://routes.test/#/inbox")).text, "lapwing inbox");
  });

  test("late content replaces the placeholder", async (t) => {
    const page = await visit(t, "https://late.test/", "<p>Loading</p>");
    await captured(retrace, "https://late.test/");
    await setBody(page, "<p>The curlew arrived.</p>");
    assert.equal(
      (await captured(retrace, "https://late.test/", "curlew")).text,
      "The curlew arrived.",
    );
  });

  test("posts that a thread unmounts while scrolling stay stored", async (t) => {
    const post = (bird) =>
      `The ${bird} was on the marsh again this morning, feeding along the edge of the tide for an hour.`;
    const page = await visit(t, "https://thread.test/", `<p>${post("avocet")}</p>`);
    await captured(retrace, "https://thread.test/");
    await page.evaluate((text) => {
      document.body.style.height = "5000px";
      scrollTo(0, 2000);
      document.querySelector("p").textContent = text;
    }, post("godwit"));
    const { text } = await captured(retrace, "https://thread.test/", "godwit");
    assert.equal(text, `${post("avocet")}\n\n${post("godwit")}`);
  });

  test("a menu's words do not make a page rank", async (t) => {
    const menu = '<div class="menu"><a href="#q">Jump to search</a></div>';
    await visit(t, "https://rank.test/a", `${menu}<p>Weighting a keel keeps the boat upright.</p>`);
    await visit(t, "https://rank.test/b", "<p>Weighting search results puts the best first.</p>");
    assert.doesNotMatch((await captured(retrace, "https://rank.test/a")).text, /search/);
    await captured(retrace, "https://rank.test/b");
    const { hits } = await retrace.request("search", { query: "weighting search", mode: "words" });
    assert.equal(hits[0].url, "https://rank.test/b");
  });
});

test("a revisit updates the item, and a server's error does not", async (t) => {
  const url = "https://revisit.test/";
  const page = await visit(t, url, "<p>First edition</p>");
  const first = await captured(retrace, url);
  await page.reload();
  await captured(retrace, url, (item) => item.seen.at(-1) > first.seen.at(-1));
  retrace.sites.serve(url, "<p>Second edition</p>");
  await page.reload();
  assert.equal((await captured(retrace, url, "Second")).id, first.id);
  retrace.sites.serve(url, (_, response) =>
    response.writeHead(503, { "content-type": "text/html" }).end("Busy"),
  );
  await page.reload();
  await afterAnotherCapture(t);
  assert.equal((await get(url)).text, "Second edition");
});

test("an open tab does not bring back a forgotten page, but going back to it does", async (t) => {
  const url = "https://cache.test/one";
  const page = await visit(t, url, "<p>A cached dunlin</p>");
  await captured(retrace, url);
  await retrace.request("forget", { url });
  await setBody(page, "<p>A changed dunlin</p>");
  await page.waitForTimeout(1200);
  assert.equal(await get(url), null);
  retrace.sites.serve("https://cache.test/two", "<p>Elsewhere</p>");
  await page.goto("https://cache.test/two");
  await page.evaluate(() => history.back());
  // Only the cached document has the changed text.
  await captured(retrace, url, "changed dunlin");
});

test("a page that was left before its capture was answered is followed again on going back", async (t) => {
  const url = "https://cache.test/unanswered";
  const page = await visit(t, url, "<p>A first knot</p>");
  await captured(retrace, url);
  const isFree = retrace.inEngine("for (const end = Date.now() + 4000; Date.now() < end; );");
  await setBody(page, "<p>A first knot</p><p>A second knot</p>");
  // Time for the change to be read and sent, to an engine that cannot answer yet.
  await page.waitForTimeout(2000);
  retrace.sites.serve("https://cache.test/away", "<p>Elsewhere</p>");
  await page.goto("https://cache.test/away");
  await isFree;
  await captured(retrace, "https://cache.test/away");
  await page.evaluate(() => history.back());
  await until(() =>
    page.evaluate(() => document.body.textContent.includes("second knot")).catch(() => false),
  );
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<p>A third knot</p>"));
  await captured(retrace, url, "third knot");
});

test("a capture survives the engine and the service worker stopping", async (t) => {
  const page = await visit(t, "https://stopped.test/", "<p>Before</p>");
  await captured(retrace, "https://stopped.test/");
  await setBody(page, "<p>Afterwards</p>");
  await retrace.stopServiceWorker();
  await retrace.stopEngine();
  await captured(retrace, "https://stopped.test/", "Afterwards");
});

test("a content script may capture only its own origin, from the top frame, never as manual", async (t) => {
  const url = "https://frames.test/";
  retrace.sites.serve(`${url}inner`, "<p>Inner</p>");
  retrace.sites.serve(url, '<p>Outer</p><iframe src="/inner"></iframe>');
  const page = await visit(t, url);
  const capture = { type: "capturePage", title: "", text: "forged", openedAt: 0, manual: true };
  const foreign = await asContentScript(retrace, page, { ...capture, url: "https://other.test/" });
  assert.deepEqual(
    foreign.map((reply) => reply.error?.code),
    ["forbidden", "forbidden"],
  );
  await configure({ captureMode: "manual" });
  const [top, inner] = await asContentScript(retrace, page, { ...capture, url: `${url}own` });
  await configure({ captureMode: "automatic" });
  assert.deepEqual([top.value.skipped, inner.error.code], [{ reason: "neverKept" }, "forbidden"]);
  const [saving] = await asContentScript(retrace, page, { type: "saveNow", tabId: 1 });
  assert.equal(saving.error.code, "forbidden");
  await assertNowhere(retrace, "forged");
});

test("Save now works with capture off, and names a bad tab", async (t) => {
  t.after(() => configure({ pages: true }));
  await configure({ pages: false });
  const page = await visit(t, "https://manual.test/", "<title>Later</title><p>A saved wagtail</p>");
  const registered = await retrace.control.evaluate(() =>
    chrome.scripting.getRegisteredContentScripts(),
  );
  assert.deepEqual(registered.map(({ id }) => id).sort(), ["chats", "responses"]);
  const state = await retrace.request("saveNow", { tabId: await tabIdOf(retrace, page) });
  assert.deepEqual([state.item.title, (await get(page.url())).text], ["Later", "A saved wagtail"]);
  assert.equal((await retrace.send({ type: "saveNow", tabId: 1 })).error.code, "not_found");
  assert.match((await retrace.send({ type: "saveNow" })).error.message, /^tabId/);
  await page.close();
});

describe("PDFs", { concurrency: 2 }, () => {
  const headers = { "content-type": "application/pdf", "cache-control": "no-store" };
  const ledger = makePdf(
    [["The isotope ledger is bal-", "anced.", "", "See below."], ["Page two"]],
    "Decay",
  );
  const requestsFor = (url) =>
    retrace.sites.requests.filter((request) => request.url === url).length;
  const isMarked = (item) => item.notices.includes("unreadablePdf");

  test("the text and title are read", async (t) => {
    retrace.sites.serve("https://papers.test/ledger.pdf", ledger, headers);
    await visit(t, "https://papers.test/ledger.pdf");
    const { title, text } = await captured(retrace, "https://papers.test/ledger.pdf");
    assert.deepEqual(
      [title, text],
      ["Decay", "The isotope ledger is balanced.\n\nSee below.\n\nPage two"],
    );
  });

  test("a damaged one is kept as a title, and marked", async (t) => {
    retrace.sites.serve("https://papers.test/torn%20up.pdf", ledger.slice(0, 60), headers);
    await visit(t, "https://papers.test/torn%20up.pdf");
    assert.equal(
      (await captured(retrace, "https://papers.test/torn%20up.pdf", isMarked)).title,
      "torn up.pdf",
    );
  });

  test("an untitled one is named after its file", async (t) => {
    const url = "https://papers.test/C++%20&%20you%20100%.pdf";
    retrace.sites.serve(url, makePdf([["Templates"]]), headers);
    await visit(t, url);
    assert.equal((await captured(retrace, url)).title, "C++ & you 100%.pdf");
  });

  test("one that has changed is read anew", async (t) => {
    // Browsers cache nothing that came with an untrusted certificate.
    const url = "http://papers.test/rota.pdf";
    for (const edition of ["First", "Second"]) {
      const cached = { ...headers, "cache-control": "max-age=0" };
      retrace.sites.serve(url, makePdf([[`${edition} edition`]]), cached);
      const page = await visit(t, url);
      await captured(retrace, url, edition);
      await page.close();
    }
  });

  test("a redirect is not followed", async (t) => {
    const url = "https://papers.test/once.pdf";
    retrace.sites.serve(url, (_, response) =>
      requestsFor(url) === 1
        ? response.writeHead(200, headers).end(ledger)
        : response.writeHead(302, { location: "https://tracker.test/copy.pdf" }).end(),
    );
    await visit(t, url);
    await captured(retrace, url, isMarked);
    assert.equal(requestsFor("https://tracker.test/copy.pdf"), 0);
  });

  test("one under a title-only rule is not fetched, even by Save now", async (t) => {
    const url = "https://clinic.test/results.pdf";
    await retrace.request("setRule", { pattern: "clinic.test", level: "titleOnly" });
    retrace.sites.serve(url, ledger, headers);
    await visit(t, url);
    await captured(retrace, url, () => true);
    const [tab] = await retrace.control.evaluate((at) => chrome.tabs.query({ url: at }), url);
    assert.equal((await retrace.request("saveNow", { tabId: tab.id })).skipped.reason, "rule");
    assert.equal(requestsFor(url), 1);
  });
});

test("Save now reads a PDF during a pause, which alone fetches nothing", async (t) => {
  const url = "https://papers.test/ledger.pdf?again";
  await configure({ pausedUntil: Date.now() + 3_600_000 });
  await visit(t, url);
  const [tab] = await retrace.control.evaluate((at) => chrome.tabs.query({ url: at }), url);
  await retrace.request("saveNow", { tabId: tab.id });
  await configure({ pausedUntil: null });
  assert.match((await get(url)).text, /isotope ledger/);
  assert.equal(retrace.sites.requests.filter((request) => request.url === url).length, 2);
});

test("after an update, open tabs are captured by new scripts", async (t) => {
  const page = await visit(t, "https://update.test/", "<p>Old version</p>");
  const chatUrl = serveChat(retrace.sites, {
    layout: "claude",
    id: "update",
    turns: ["One", "Two"],
  });
  const chat = await visit(t, chatUrl);
  const complaints = [];
  for (const tab of [page, chat]) {
    tab.on("pageerror", (error) => complaints.push(error.message));
    tab.on("console", (line) => line.text().includes("Retrace") && complaints.push(line.text()));
  }
  await captured(retrace, chatUrl);
  await retrace.reloadExtension();
  await setBody(page, "<p>New version</p>");
  await chat.evaluate(() => mock.ask("Three", "Four"));
  await captured(retrace, "https://update.test/", "New version");
  await captured(retrace, chatUrl, "Three");
  assert.deepEqual(complaints, []);
});

test("a 12 MB page is cut at the limit, and says so", async (t) => {
  const url = "https://huge.test/";
  // Hidden from layout, which would take the browser itself far longer than the capture.
  const lines = randomBytes(6_000_000).toString("hex").replace(/.{99}/g, "$&\n");
  retrace.sites.serve(url, `<pre style="content-visibility: hidden">${lines}</pre>`);
  await visit(t, url);
  const { item } = await until(async () => {
    const state = await retrace.request("pageState", { url });
    return state.item && state;
  });
  assert.ok(item.notices.includes("cut"));
  assert.ok((await get(url)).text === lines.slice(0, MAX_TEXT_CHARS));
});

test("comments share the page's limit, and are cut before its text, with a notice", async (t) => {
  const url = "https://comments.test/";
  const story = "The ferry ran late again, and the whole quay had something to say. "
    .repeat(9)
    .trim();
  const comment = (_, at) =>
    `<p class="comment">Reader ${at}: ${"it was ever thus, ".repeat(600)}</p>`;
  const comments = Array.from({ length: 200 }, comment).join("");
  await visit(
    t,
    url,
    `<meta property="og:type" content="article"><article><p>${story}</p></article>
    <section id="comments">${comments}</section>`,
  );
  const { text, secondary, notices } = await captured(retrace, url);
  assert.deepEqual([text, notices], [story, ["cut"]]);
  assert.equal(`${text}\n\n${secondary}`.length, MAX_TEXT_CHARS);
});

test("the extension asked the network for nothing but the PDFs", async () => {
  await retrace.quit();
  const expected = [
    "C++%20&%20you%20100%.pdf",
    "ledger.pdf",
    "ledger.pdf?again",
    "once.pdf",
    "torn%20up.pdf",
  ]
    .map((name) => `https://papers.test/${name}`)
    .toSpliced(0, 0, "http://papers.test/rota.pdf");
  assert.deepEqual([...new Set(retrace.networkRequests())].sort(), expected);
});
