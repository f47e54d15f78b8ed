// A capture only adds: what a page showed stays stored, and what merely ticks does not pile up.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { append, browsing, captured } from "../support/capture.mjs";

const retrace = await launch();
await retrace.onboard({ pages: true });
const { configure, get, visit, afterAnotherCapture } = browsing(retrace);
await configure({ embeddingPaused: true });

const range = (from, to) => Array.from({ length: to - from }, (_, n) => from + n);
const html = (texts) => texts.map((text) => `<p>${text}</p>`).join("");
/** A sentence whose made-up words no other seed gives. */
const prose = (seed) =>
  `${createHash("sha512")
    .update(`${seed}`)
    .digest("base64")
    .replace(/[^a-z]/gi, "")
    .replace(/.{6}/g, "$& ")
    .trim()}.`;
const paragraphsOf = (item) => item.text.split("\n\n");

async function revisit(page, content) {
  const before = await get(page.url());
  retrace.sites.serve(page.url(), content);
  await page.reload();
  return captured(retrace, page.url(), (item) => item.visits > before.visits);
}

describe("on another visit", { concurrency: 3 }, () => {
  test("a paywall displaces neither the article nor its title", async (t) => {
    const article = range(0, 8).map((n) => prose(`article ${n}`));
    const page = await visit(
      t,
      "https://paper.test/",
      `<title>Salt marshes</title>${html(article)}`,
    );
    await captured(retrace, page.url());
    for (const teaser of [[], [article[0], `${article[1].slice(0, 40)}…`]]) {
      const wall = html([...teaser, "Subscribe to keep reading."]);
      const item = await revisit(page, `<title>Subscribe</title>${wall}`);
      assert.deepEqual([item.title, ...paragraphsOf(item)], ["Salt marshes", ...article]);
    }
  });

  test("a thread's first screen takes nothing away, and its last adds the new posts", async (t) => {
    const posts = range(0, 30).map((n) => prose(`thread ${n}`));
    const page = await visit(t, "https://thread.test/", html(posts.slice(0, 25)));
    await captured(retrace, page.url());
    assert.deepEqual(
      paragraphsOf(await revisit(page, html(posts.slice(0, 5)))),
      posts.slice(0, 25),
    );
    assert.deepEqual(paragraphsOf(await revisit(page, html(posts.slice(20)))), posts);
  });
});

describe("within a visit", { concurrency: 2 }, () => {
  const FEEDS = {
    "unmounts long posts": { recycles: false, post: (n) => [prose(`feed ${n}`)] },
    "recycles its elements for short, like posts": {
      recycles: true,
      post: (n) => [`Post ${n} of the day`, "Reply"],
    },
  };
  for (const [name, { recycles, post }] of Object.entries(FEEDS)) {
    test(`a scrolled feed that ${name} loses none`, async (t) => {
      const posts = range(0, 73).map(post);
      const mounted = posts.slice(0, 10).map((texts) => `<div>${html(texts)}</div>`);
      const url = `https://feed.test/${recycles}`;
      const page = await visit(t, url, `<main>${mounted.join("")}</main>`);
      await captured(retrace, url);
      const scrollThrough = async ([all, inPlace]) => {
        document.body.style.height = "20000px";
        const feed = document.querySelector("main");
        for (let first = 1; first + 10 <= all.length; first++) {
          scrollTo(0, first * 100);
          if (!inPlace) feed.firstChild.replaceWith();
          if (!inPlace) feed.append(feed.firstChild.cloneNode(true));
          feed.querySelectorAll("div").forEach((row, at) => {
            const [text] = all[first + at];
            if (row.firstChild.textContent !== text) row.firstChild.firstChild.data = text;
          });
          await new Promise((resolve) => setTimeout(resolve, 300));
        }
      };
      await page.evaluate(scrollThrough, [posts, recycles]);
      await page.close();
      assert.deepEqual(paragraphsOf(await captured(retrace, url, posts.at(-1)[0])), posts.flat());
    });
  }

  for (const how of ["edited", "replaced"]) {
    test(`a scrolled dashboard whose rows are ${how} does not grow`, async (t) => {
      const url = `https://board.test/${how}`;
      const page = await visit(t, url, "<table></table>");
      const draw = (tick) =>
        page.evaluate(
          ([now, inPlace]) => {
            const table = document.querySelector("table");
            const load = (n) =>
              `is serving ${now * 1000 + n} requests a minute, with no errors logged`;
            const row = (_, n) => `<tr><td>web-${n}<td>in the northern region<td>${load(n)}`;
            if (inPlace && table.rows.length > 0) {
              for (const { cells, rowIndex } of table.rows)
                cells[2].firstChild.data = load(rowIndex);
            } else table.innerHTML = Array.from({ length: 100 }, row).join("");
            scrollTo(0, now * 50);
          },
          [tick, how === "edited"],
        );
      for (const tick of range(1, 5)) {
        await draw(tick);
        const item = await captured(retrace, url, `serving ${tick}099 `);
        assert.equal(paragraphsOf(item).length, 100);
      }
      assert.equal((await get(url)).copies, undefined);
    });
  }

  test("a live blog that replaces its post by itself keeps each, and one time of day", async (t) => {
    const posts = range(0, 6).map((n) => prose(`live ${n}`));
    const content = html([posts[0], "The time in the studio is", "12:00"]);
    const page = await visit(t, "https://live.test/", content);
    await captured(retrace, page.url());
    await page.evaluate(async (later) => {
      const [post, , clock] = document.querySelectorAll("p");
      for (const [at, text] of later.entries()) {
        [post.textContent, clock.textContent] = [text, `12:0${at + 1}`];
        await new Promise((resolve) => setTimeout(resolve, 3000));
      }
    }, posts.slice(1));
    await page.close();
    const item = await captured(retrace, "https://live.test/", posts.at(-1));
    assert.deepEqual(paragraphsOf(item), [...posts, "The time in the studio is", "12:05"]);
  });

  test("switching a page's tabs keeps each, though only their figures differ", async (t) => {
    const [basic, plus] = [10, 25].map((price) => `This plan costs ${price} pounds a month.`);
    const page = await visit(t, "https://plans.test/", `<button>Plus</button><p>${basic}</p>`);
    await captured(retrace, page.url());
    await page.evaluate((text) => {
      document.querySelector("button").onclick = () => {
        document.querySelector("p").textContent = text;
      };
    }, plus);
    await page.click("button");
    assert.deepEqual(paragraphsOf(await captured(retrace, page.url(), plus)), [basic, plus]);
  });

  test("text that a script takes away after loading stays", async (t) => {
    const article = range(0, 6).map((n) => prose(`taken ${n}`));
    const page = await visit(t, "https://meter.test/", html(article));
    await captured(retrace, page.url());
    await page.evaluate(
      (wall) => {
        document.body.innerHTML = wall;
      },
      html([`${article[0].slice(0, 50)}…`, "You have no free articles left."]),
    );
    const item = await captured(retrace, page.url(), "no free articles");
    assert.deepEqual(paragraphsOf(item).slice(0, 6), article);
  });

  const LEAVING = {
    "closing the tab": (page) => page.close(),
    "loading another page": (page) => page.goto("about:blank"),
    "going elsewhere in an app": (page) => page.evaluate(() => history.pushState(null, "", "/on")),
  };
  for (const [name, leave] of Object.entries(LEAVING)) {
    test(`what is unsent is sent on ${name}`, async (t) => {
      const url = `https://leaving.test/${name.replaceAll(" ", "-")}`;
      const page = await visit(t, url, "<p>First words</p>");
      await captured(retrace, url);
      await append(page, "Last words");
      await leave(page);
      await captured(retrace, url, "Last words");
    });
  }
});

describe("a page that only redirects is not an item", { concurrency: 3 }, () => {
  const HOPS = {
    refresh: (to) => `<meta http-equiv="refresh" content="2; url=${to}"><p>One moment</p>`,
    timer: (to) =>
      `<p>One moment</p><script>setTimeout(() => location.replace("${to}"), 1500)</script>`,
    onload: (to) =>
      `${html(range(0, 5).map(prose))}<script>onload = () => location.replace("${to}")</script>`,
  };
  for (const [name, hop] of Object.entries(HOPS)) {
    test(name, async (t) => {
      const [from, to] = [`https://hop.test/${name}`, `https://end.test/${name}`];
      retrace.sites.serve(from, hop(to));
      // The hop stays in view while a slow site answers.
      retrace.sites.serve(to, (_, response) =>
        setTimeout(
          () => response.writeHead(200, { "content-type": "text/html" }).end("Here"),
          1500,
        ),
      );
      const tab = await retrace.control.evaluate((url) => chrome.tabs.create({ url }), from);
      t.after(() => retrace.control.evaluate((id) => chrome.tabs.remove(id), tab.id));
      await captured(retrace, to);
      assert.equal(await get(from), null);
    });
  }
});

test("a forgotten page stays out through a fragment, a tidied query and an update", async (t) => {
  const url = "https://forgotten.test/guide?from=mail";
  const page = await visit(t, url, '<p>A forgotten redshank</p><a href="#notes">Notes</a>');
  await captured(retrace, url);
  await retrace.request("forget", { url });
  await page.click("a");
  await page.evaluate(() => history.replaceState(null, "", "/guide?from=mail&utm_source=x"));
  await append(page, "Another redshank");
  await page.evaluate(() => history.replaceState(null, "", "/guide?from=mail"));
  await retrace.reloadExtension();
  await append(page, "A third redshank");
  await afterAnotherCapture(t);
  assert.equal(await get(url), null);
  await page.reload();
  await until(() => get(url), "the page to be saved on loading");
});
