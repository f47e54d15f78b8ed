// Which of a page's text is main, which is secondary, and which is left out.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { launch, outsideData } from "../support/browser.mjs";
import { assertNowhere, browsing, captured, duringPause } from "../support/capture.mjs";
import { PARTS, pageWith } from "../support/page-parts.mjs";

const retrace = await launch();
const { configure, get, visit } = browsing(retrace);
await retrace.onboard({ pages: true });
await configure({ embeddingPaused: true });

/** Unlike `visit`, this lets the page have styles and frames. */
function open(t, url, html) {
  retrace.sites.serve(url, html);
  return visit(t, url);
}

function assertPlaced({ text, secondary = "" }, expected) {
  const placeOf = (words) =>
    text.includes(words) ? "main" : secondary.includes(words) ? "secondary" : "absent";
  for (const place of ["main", "secondary", "absent"]) {
    for (const words of expected[place] ?? [])
      assert.equal(placeOf(words), place, `"${words}" in:\n${text}\n---\n${secondary}`);
  }
}

describe("parts of a page", { concurrency: 4 }, () => {
  for (const [name, part] of Object.entries(PARTS)) {
    for (const isArticle of [true, false]) {
      test(`${name}, ${isArticle ? "in an article" : "on another page"}`, async (t) => {
        const url = `https://parts.test/${isArticle}/${encodeURIComponent(name)}`;
        await open(t, url, pageWith(part, { isArticle }));
        assertPlaced(await captured(retrace, url), part);
      });
    }
  }
});

const inputs = outsideData("failing-inputs");
describe("pages that other extractors get wrong", { concurrency: 3, skip: inputs.skip }, () => {
  for (const [name, expected] of Object.entries({
    "code-toolbar": { main: ["ocrmypdf"], absent: ["Copy"] },
    "call-out-and-footnote": { main: ["keystore", "thundering"] },
    "linked-text": { main: ["Kestrelwood", "unheated"] },
    "named-like-furniture": { main: ["marzipan", "share_link"] },
    restaurant: { main: ["kedgeree"] },
    "drop-cap": { main: ["Walruses hauled out", "\nCormorants took over"] },
  })) {
    test(name, async (t) => {
      const html = readFileSync(join(inputs.path, `page-${name}.html`), "utf8");
      const undeclared = html.replace(/<meta property="og:type".*?>/, "");
      for (const [at, source] of [...new Set([html, undeclared])].entries()) {
        const url = `https://inputs.test/${name}/${at}`;
        await open(t, url, source);
        assertPlaced(await captured(retrace, url), expected);
      }
    });
  }
});

const append = (target, selector, html) =>
  target.evaluate(
    ([where, added]) => document.querySelector(where).insertAdjacentHTML("beforeend", added),
    [selector, html],
  );
const inSecondary = (words) => (item) => item.secondary?.includes(words);

describe("secondary text", () => {
  const comment = (words) => `<div class="comment"><p>${words}</p></div>`;
  const commented = (html) =>
    pageWith({ after: `<div id="comments">${html}</div>` }, { isArticle: true });

  test("a comment is found, below a page that has the word in its text", async (t) => {
    await open(t, "https://rank.test/comment", commented(comment("A coracle! Coracle, coracle.")));
    const within = "<p>He crossed by coracle.</p>";
    await open(t, "https://rank.test/text", pageWith({ within }, { isArticle: true }));
    await captured(retrace, "https://rank.test/comment");
    await captured(retrace, "https://rank.test/text");
    const { hits } = await retrace.request("search", { query: "coracle", mode: "words" });
    assert.deepEqual(
      hits.map(({ url }) => url),
      ["https://rank.test/text", "https://rank.test/comment"],
    );
  });

  test("comments that come later are added, but not those from a pause", async (t) => {
    const url = "https://later.test/comments";
    const page = await open(t, url, commented(comment("First aboard.")));
    const { text } = await captured(retrace, url);
    await duringPause(retrace, () => append(page, "#comments", comment("A paused walrus.")));
    await append(page, "#comments", comment("Last ashore."));
    const item = await captured(retrace, url, inSecondary("Last ashore"));
    assert.deepEqual([item.text, item.secondary], [text, "First aboard.\n\nLast ashore."]);
    await assertNowhere(retrace, "walrus");
  });

  test("a ticking sidebar does not grow the item, in one visit or over several", async (t) => {
    const url = "https://ticking.test/";
    const after = `<aside><p id="tide"></p></aside><div id="comments"></div><script>
      const tick = () => { tide.textContent = "The tide gauge at the pier reads " + Date.now() + " just now"; };
      tick();
      setInterval(tick, 100);
    </script>`;
    for (const word of ["one", "two"]) {
      const page = await open(t, url, pageWith({ after }, { isArticle: true }));
      await captured(retrace, url);
      for (const nth of ["early", "late"]) {
        await append(page, "#comments", comment(`Visit ${word}, ${nth}.`));
        await captured(retrace, url, inSecondary(`${word}, ${nth}`));
      }
      await page.close();
    }
    const { secondary, copies } = await get(url);
    assert.equal(secondary.match(/tide gauge/g).length, 1, secondary);
    assert.equal(secondary.match(/Visit/g).length, 4, secondary);
    assert.equal(copies, undefined);
  });

  test("an app's next page does not inherit the last one's comments", async (t) => {
    const page = await open(t, "https://app.test/one", commented(comment("About the first.")));
    await captured(retrace, "https://app.test/one", inSecondary("the first"));
    await page.evaluate(() => {
      history.pushState(null, "", "/two");
      document.querySelector(".body").innerHTML =
        `<p>${"Another story altogether. ".repeat(20)}</p>`;
    });
    assert.equal((await captured(retrace, "https://app.test/two")).secondary, undefined);
  });
});

describe("frames", () => {
  test("those of the same origin are read in place, and followed", async (t) => {
    const url = "https://framed.test/";
    retrace.sites.serve(
      `${url}inner`,
      '<p>Inner plover</p><iframe srcdoc="<p>Deep dunlin</p>"></iframe>',
    );
    retrace.sites.serve(`${url}next`, "<p>Next knot</p>");
    retrace.sites.serve("https://foreign.test/", "<p>Foreign walrus</p>");
    const page = await open(
      t,
      url,
      `<p>Before</p><iframe name="inner" src="/inner"></iframe><p>After</p>
      <iframe src="https://foreign.test/"></iframe><iframe hidden srcdoc="Hidden walrus"></iframe>
      <iframe srcdoc="<body contenteditable>Drafted walrus"></iframe>`,
    );
    const { text } = await captured(retrace, url, "dunlin");
    assert.equal(text, "Before\n\nInner plover\n\nDeep dunlin\n\nAfter");
    const inner = page.frame("inner");
    await duringPause(retrace, () => append(inner, "body", "<p>Paused walrus</p>"));
    await append(inner, "body", "<p>Added sanderling</p>");
    await captured(retrace, url, "sanderling");
    await inner.goto(`${url}next`);
    assert.match((await captured(retrace, url, "Next knot")).text, /Inner plover/);
    await assertNowhere(retrace, "walrus");
  });

  test("a frameset is read, less the frame that a rule covers", async (t) => {
    const url = "https://frameset.test/";
    await retrace.request("setRule", { pattern: "frameset.test/inbox", level: "titleOnly" });
    retrace.sites.serve(`${url}inbox`, "<p>A private walrus</p>");
    retrace.sites.serve(`${url}text`, "<p>A public turnstone</p>");
    await open(
      t,
      url,
      '<frameset cols="50%,50%"><frame src="/inbox"><frame src="/text"></frameset>',
    );
    assert.equal((await captured(retrace, url, "turnstone")).text, "A public turnstone");
  });

  test("what is typed in a frame is not stored, nor its echo", async (t) => {
    const url = "https://framed.test/form";
    const page = await open(
      t,
      url,
      '<p>Write</p><iframe name="form" srcdoc="<textarea></textarea>"></iframe>',
    );
    await page.frame("form").fill("textarea", "my narwhal secret");
    await append(page.frame("form"), "body", "<p>my narwhal secret</p><p>Nearly done.</p>");
    assert.equal((await captured(retrace, url, "Nearly")).text, "Write\n\nNearly done.");
  });
});
