// Pages that are private by what they show, account numbers, and rules as people type them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { launch, outsideData, until } from "../support/browser.mjs";
import { assertNowhere, browsing, captured, popupOver, textOf } from "../support/capture.mjs";
import { PAGES, SIGNED_IN } from "../support/private-pages.mjs";

const retrace = await launch();
const { configure, get, visit, afterAnotherCapture } = browsing(retrace);
await retrace.onboard({ pages: true });
await configure({ embeddingPaused: true });

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Shows `html` in `tab`, and gives the kind of private place that it was taken for, or `null`. */
async function placeOf(tab, url, html) {
  retrace.sites.serve(url, html, {
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
  });
  await tab.goto(url);
  if (textOf(await captured(retrace, url, () => true))) return null;
  return (await retrace.request("pageState", { url })).skipped?.place;
}

test("an account summary that no rule names keeps its title, until one click keeps the site", async (t) => {
  const [{ html, title }] = PAGES;
  const page = await visit(t, "https://members.alder.test/summary", html);
  const { popup, strip, says } = await popupOver(retrace, t, page);
  await says("Title only");
  await says("Looks like a bank account");
  assert.equal((await get(page.url())).title, title);
  await assertNowhere(retrace, "Holiday");
  await retrace.screenshot(popup, "private-bank");

  await page.bringToFront();
  await button(strip, "Keep this site").dblclick();
  await says(/^Page saved$/);
  await retrace.screenshot(popup, "private-kept");
  assert.equal(await popup.getByRole("dialog").count(), 0);
  await visit(t, "https://members.alder.test/next", html);
  await captured(retrace, "https://members.alder.test/next", "3,204.18");
});

test("Save now keeps a private page once, and the popup says that no more is saved", async (t) => {
  const page = await visit(t, "https://once.alder.test/", PAGES[0].html);
  const { says, choose } = await popupOver(retrace, t, page);
  await says("Title only");
  await choose("Save now");
  await captured(retrace, page.url(), "3,204.18");
  await page.reload();
  await says("Page saved, updates off");
});

test("messaging apps are title-only, their help pages are not, and one click keeps one", async (t) => {
  const html = "<title>Ines says: a furtive fulmar</title><p>A whispered wagtail</p>";
  for (const url of ["web.whatsapp.com/", "app.slack.com/client/T1/C1", "discord.com/channels/1"]) {
    await visit(t, `https://${url}`, html);
    await captured(retrace, `https://${url}`, (item) => item.kind === "visit");
  }
  await assertNowhere(retrace, "wagtail");
  await assertNowhere(retrace, "fulmar");
  await visit(t, "https://slack.com/help/1", "<p>How to mute a channel</p>");
  await captured(retrace, "https://slack.com/help/1");

  const page = await visit(t, "https://heron.slack.com/archives/C1", html);
  const { strip, says } = await popupOver(retrace, t, page);
  await says("Rule: slack.com/archives");
  await button(strip, "Keep this site").click();
  await says(/^Page saved$/);
  await captured(retrace, page.url(), "wagtail");
  await page.bringToFront();
  await page.evaluate(() =>
    document.body.insertAdjacentHTML("beforeend", "<p>A later lapwing</p>"),
  );
  await captured(retrace, page.url(), "lapwing");
  const other = await retrace.request("pageState", { url: "https://other.slack.com/archives/C1" });
  assert.equal(other.skipped.rule.level, "titleOnly");
});

test("card numbers and IBANs are masked on any page, and an ISBN is not", async (t) => {
  const html =
    "<p>Pay 4111&nbsp;1111&nbsp;1111&nbsp;1111 or GB82 WEST 1234 5698 7654 32 for 9780306406157.</p>";
  const page = await visit(t, "https://books.test/", html);
  const { text } = await captured(retrace, page.url());
  assert.equal(text, "Pay [secret removed] or [secret removed] for 9780306406157.");
});

test("a bare name blocks its sites, and a rule that cannot work says so", async (t) => {
  const settings = await visit(t, "app.html#settings/rules");
  async function add(pattern, answer, level = "Keep nothing") {
    await settings.getByLabel("Site or path").fill(pattern);
    await settings.getByLabel("What to keep", { exact: true }).selectOption(level);
    await button(settings, "Add rule").click();
    await settings.getByText(answer).waitFor();
  }
  await add("reddit", "Nothing more will be saved from any site named “reddit”.");
  await add("chase.com/news", "the stricter rule chase.com still applies", "Title only");
  await add("video.test/watch?v=1", "The rule cannot tell pages apart by what follows “?”");
  await retrace.screenshot(settings, "private-rules");
  await add("a.test,b.test", "The rule must be one site");

  const page = await visit(t, "https://old.reddit.com/r/birds", "<p>A lurking lapwing</p>");
  await afterAnotherCapture(t);
  assert.equal(await get(page.url()), null);
});

test("a page opened during a pause says how to save it, once the pause is over", async (t) => {
  await configure({ pausedUntil: Date.now() + 3_600_000 });
  const page = await visit(t, "https://meanwhile.test/", "<p>A patient petrel</p>");
  const { popup, strip, says } = await popupOver(retrace, t, page);
  await button(strip, "Resume").click();
  await says("Opened while saving was off");
  await retrace.screenshot(popup, "private-opened-while-off");
  await page.bringToFront();
  await button(strip, "Save now").click();
  await says("Page saved, updates off");
});

test("the popup has one pause, and putting off learning does not look like it", async (t) => {
  await configure({ embeddingPaused: true });
  const items = ["a", "b", "c"].map((name) => ({
    url: `https://learn.test/${name}`,
    title: name,
    text: name,
  }));
  await retrace.request("add", { items });
  const page = await visit(t, "https://learn.test/", "<p>Still saved</p>");
  const { popup, says } = await popupOver(retrace, t, page);
  await says("Page saved");
  await popup.getByRole("progressbar", { name: /to learn later$/ }).waitFor();
  await retrace.screenshot(popup, "private-learn-later");
  assert.equal(await popup.getByRole("button", { name: /pause|resume/i }).count(), 1);
  assert.equal(await popup.getByText(/paused/i).count(), 0);
  assert.equal(await button(popup, "Learn now").locator("svg").count(), 0);
  await button(popup, "Learn now").click();
  await until(async () => (await button(popup, "Learn now").count()) === 0, "learning to go on");
});

/** The pages that are not taken for their `place`, shown a few at a time. */
async function misjudged(t, pages) {
  const [waiting, wrong] = [pages.entries(), []];
  const showInTurn = async () => {
    const tab = await visit(t, "about:blank");
    for (const [at, { place, title, html }] of waiting) {
      const found = await placeOf(tab, `https://site${at}.test/${pages.length}`, html);
      if (found !== place) wrong.push(`${title}: ${found}, not ${place}`);
    }
  };
  await Promise.all(Array.from({ length: 4 }, showInTurn));
  return wrong;
}

test("accounts, records and messages are told from pages that only speak of them", async (t) => {
  assert.deepEqual(await misjudged(t, PAGES), []);
});

const articles = outsideData("pages");
test("real articles are kept when read signed in", { skip: articles.skip }, async (t) => {
  const folder = join(articles.path, "html");
  const pages = readdirSync(folder).map((title) => {
    const html = gunzipSync(readFileSync(join(folder, title))) + SIGNED_IN;
    return { place: null, title, html };
  });
  assert.deepEqual(await misjudged(t, pages), []);
});
