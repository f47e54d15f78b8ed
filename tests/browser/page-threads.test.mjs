// Forums' threads: each post under its author and in order, however the page changes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";
import { assertNowhere, browsing, captured, duringPause, tabIdOf } from "../support/capture.mjs";
import * as forums from "../support/forums.mjs";
import { audit } from "../support/library.mjs";

const retrace = await launch();
const { configure, visit } = browsing(retrace);
await retrace.onboard({ pages: true });
await configure({ embeddingPaused: true });

const { CODE, NESTED, said, discoursePost, redditComment } = forums;
const HN = "https://news.ycombinator.com/item?id=700";
const REDDIT = "https://www.reddit.com/r/kilns/comments/1ab/crawling_glaze/";
const TOPIC = "https://forum.test/t/crawling-glaze/41";

const insert = (page, selector, where, html) =>
  page.evaluate(
    (it) => document.querySelector(it[0]).insertAdjacentHTML(it[1], it[2]),
    [selector, where, html],
  );

for (const [site, url, html, bylines] of [
  ["Hacker News", HN, forums.hackerNews(), NESTED],
  ["old Reddit", "https://old.reddit.com/r/kilns/comments/2cd/x/", forums.oldReddit(), NESTED],
  ["Reddit", REDDIT, forums.reddit(), NESTED],
  [
    "a GitHub issue",
    "https://github.com/clay/kiln/issues/7",
    forums.githubIssue(),
    NESTED.with(2, "potter · 2026-03-03"),
  ],
  ["a pull request", "https://github.com/clay/kiln/pull/8", forums.githubPull(), NESTED],
  [
    "Stack Exchange",
    "https://crafts.stackexchange.com/questions/7/x",
    forums.stackExchange(),
    NESTED.with(1, `${NESTED[1]} · ✓`),
  ],
  ["Discourse", TOPIC, forums.discourse(), NESTED],
]) {
  test(`${site} gives its posts under their authors, and no controls or drafts`, async (t) => {
    await visit(t, url, html);
    assert.equal((await captured(retrace, url)).text, said(bylines));
    await assertNowhere(retrace, "unsent");
  });
}

test("the reader indents replies and keeps code as code", async (t) => {
  const { id } = await captured(retrace, HN);
  const tab = await visit(t, `app.html#item/${id}`);
  await tab.locator(".post").first().waitFor();
  assert.deepEqual(await tab.locator(".post > p:first-child").allTextContents(), NESTED);
  assert.deepEqual(await tab.locator(".post[data-reply] strong").allTextContents(), [NESTED[2]]);
  assert.deepEqual(await tab.locator(".post pre").allTextContents(), [CODE]);
  await audit(tab, "reader with a thread");
});

test("later times and scores change nothing", async (t) => {
  await visit(t, `${HN}&p=1`, forums.hackerNews(9));
  const item = await captured(retrace, HN, ({ visits }) => visits === 2);
  assert.deepEqual([item.text, item.copies], [said(NESTED), undefined]);
});

test("Reddit's layouts, orders and late comments make one thread, less a pause's", async (t) => {
  await visit(t, "https://old.reddit.com/r/kilns/comments/1ab/x/?sort=top", forums.oldReddit());
  await captured(retrace, REDDIT, ({ visits }) => visits === 2);
  const page = await visit(t, REDDIT);
  await captured(retrace, REDDIT, ({ visits }) => visits === 3);
  const reply = (id, text) =>
    insert(page, "[thingid=t1_c3] > details", "beforeend", redditComment(id, "glazer", 5, text));
  await duringPause(retrace, () => reply("c4", "A paused remark"));
  await reply("c5", "Slower still.");
  await page.evaluate(() => {
    document
      .querySelector("shreddit-comment-tree")
      .append(document.querySelector("[thingid=t1_c1]"));
    document.querySelector("[thingid=t1_c2]").remove();
  });
  const { text, copies } = await captured(retrace, REDDIT, (it) => it.text.endsWith("cured it."));
  const bylines = text.split("\n\n").filter((line) => line.includes(" · "));
  const late = "glazer → stoker · 2026-03-05";
  assert.deepEqual(bylines, [NESTED[0], NESTED[3], late, NESTED[1], NESTED[2]]);
  assert.equal(copies, undefined);
  await assertNowhere(retrace, "paused remark");
});

test("scrolling through Discourse is one visit, and the next topic takes none of it", async (t) => {
  const url = "https://forum.test/t/long-firing/42";
  const page = await visit(t, url, forums.discourse(42));
  await captured(retrace, url);
  const show = (path, number, text) =>
    page.evaluate(
      ([to, html]) => {
        document.querySelector(".post-stream").innerHTML = html;
        document.querySelector("h1").dataset.topicId = new URL(to).pathname.split("/")[3];
        history.replaceState(null, "", to);
      },
      [path, discoursePost(number, "stoker", `<p>${text}</p>`)],
    );
  await show(`${url}/30`, 30, "The thirtieth log.");
  await captured(retrace, url, "thirtieth");
  await show(`${url}/12`, 12, "The twelfth log.");
  const item = await captured(retrace, `${url}/30`, "twelfth");
  assert.match(item.text, /hold\(15\).*twelfth.*thirtieth/s);
  assert.deepEqual(
    [item.url, item.title, item.visits, item.copies],
    [url, "Crawling glaze", 1, undefined],
  );

  const next = "https://forum.test/t/shelves/43";
  await page.evaluate((to) => history.pushState(null, "", to), next);
  await insert(page, ".post-stream", "beforeend", discoursePost(13, "stoker", "A late log."));
  // Forces a reading of the last topic under the next one's address.
  await retrace.request("saveNow", { tabId: await tabIdOf(retrace, page) });
  await show(next, 1, "Wash the shelves.");
  assert.equal((await captured(retrace, next)).text, "stoker · 2026-03-01\n\nWash the shelves.");
});

test("a rule that matches no more, or only in part, loses nothing", async (t) => {
  const [partly, wholly] = [
    "https://news.ycombinator.com/item?id=8",
    "https://news.ycombinator.com/item?id=9",
  ];
  await visit(t, partly, forums.hackerNews().replaceAll("commtext", "words"));
  const { text, secondary } = await captured(retrace, partly);
  assert.match(text, /^potter · /);
  for (const words of ["sponge it first", "Sponging cured it", CODE])
    assert.ok(secondary.includes(words), words);
  await visit(t, wholly, forums.hackerNews().replace(/fatitem|comtr/g, "row"));
  assert.match((await captured(retrace, wholly)).text, /glaze crawl.*sponge it first.*hold\(15\)/s);
});
