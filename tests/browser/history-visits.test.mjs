// Which of the browser's visits count: real loads do, and redirects and in-page moves do not.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { browsing, captured } from "../support/capture.mjs";

const DAY = 86_400_000;

const retrace = await launch();
const { configure, get, visit, inHistory } = browsing(retrace);
await retrace.onboard({});
await configure({ embeddingPaused: true });

const listed = (url) => captured(retrace, url, (item) => item.title !== "");
const copied = () =>
  until(async () => (await retrace.request("status")).historyCopy === null, "the copy");

async function copyAgain() {
  await configure({ history: false });
  await configure({ history: true });
  await copied();
}

/** Visits are reported in order, so those before this one have had their turn. */
async function afterAnotherVisit(t) {
  const url = `https://later.test/${randomUUID()}`;
  await visit(t, url, "<title>Later</title>");
  await listed(url);
}

async function assertNotStored(...urls) {
  assert.deepEqual(
    (await Promise.all(urls.map(get))).flatMap((item) => item?.url ?? []),
    [],
  );
}

/** Opens a page that has a section, and gives the ways to move without leaving it. */
async function openArticle(t, url) {
  const page = await visit(t, url, `<title>Article</title><a href="#part">Part</a><p id="part">`);
  await until(() => inHistory(url));
  async function moveWithin() {
    await page.getByRole("link").click();
    await page.goBack();
    await page.evaluate(() => {
      history.replaceState(null, "", location.pathname);
      history.replaceState({ scrolled: 1 }, "");
    });
  }
  return { page, moveWithin };
}

/** Follows each kind of redirect on a site of its own, and gives the hops and where they led. */
async function followRedirects(t, site) {
  const pages = {
    server: (to) => (_, response) => response.writeHead(302, { location: to }).end(),
    refresh: (to) => `<title>Hop</title><meta http-equiv="refresh" content="0;url=${to}">`,
    script: (to) => `<title>Hop</title><script>location.href = "${to}"</script>`,
    form: (to) =>
      `<title>Hop</title><form method="post" action="${to}"></form>
      <script>document.forms[0].submit()</script>`,
    timer: (to) =>
      `<script>onload = () => setTimeout(() => (location.href = "${to}"), 50)</script>`,
    slow: (to) =>
      `<title>Redirecting…</title><meta http-equiv="refresh" content="3;url=${to}">
      <p>You are being sent on.</p>`,
  };
  const [hops, ends] = [[], []];
  for (const [kind, serve] of Object.entries(pages)) {
    const [hop, end] = [`https://hops.${site}/${kind}`, `https://${site}/${kind}`];
    retrace.sites.serve(hop, serve(end));
    retrace.sites.serve(end, "<title>The end</title><p>An arrival</p>");
    const page = await retrace.context.newPage();
    t.after(() => page.close());
    await page.goto(hop, { waitUntil: "commit" });
    await page.waitForURL(end);
    hops.push(hop);
    ends.push(end);
  }
  return { hops, ends };
}

test("the copy takes pages that were left by a link, but no hop and nothing from a pause", async (t) => {
  const { hops, ends } = await followRedirects(t, "copied.test");
  const [index, linked] = ["https://links.test/", "https://links.test/next#part"];
  retrace.sites.serve(linked, "<title>Linked</title>");
  const page = await visit(t, index, `<title>Index</title><a href="${linked}">Next</a>`);
  await page.getByRole("link").click();
  await until(() => inHistory(linked));
  await configure({ pausedUntil: Date.now() + DAY });
  const paused = await openArticle(t, "https://paused.test/copied?from=mail");
  await configure({ pausedUntil: null });
  await paused.moveWithin();

  await configure({ history: true });
  await copied();
  // By now the pages that were left quickly have been looked at again, as possible hops.
  await afterAnotherVisit(t);
  await Promise.all([...ends, index, linked].map(listed));
  await assertNotStored(...hops, paused.page.url(), `${paused.page.url()}?from=mail`);
});

test("a redirect's hops are not items, so forgetting its page leaves nothing", async (t) => {
  await retrace.onboard({ pages: true, history: true });
  const { hops, ends } = await followRedirects(t, "live.test");
  for (const url of ends) {
    await listed(url);
    await retrace.request("forget", { url });
  }
  await afterAnotherVisit(t);
  await until(async () => (await get(hops.at(-1))) === null, "the slow hop to be taken back");
  await assertNotStored(...hops, ...ends);
  await copyAgain();
  await assertNotStored(...hops, ...ends);
});

test("a titled page that leaves by script is a hop, unless a person may have read or used it", async (t) => {
  const leave = `<script>setTimeout(() => (location.href = "/end"), 1500)</script>`;
  const pages = {
    hop: "<p>Checking your browser</p>",
    long: `<p>${"A dipper bobbed. ".repeat(40)}</p>`,
    picture: `<canvas width="900" height="600"></canvas>`,
    refreshed: `<meta http-equiv="refresh" content="3;url=/end"><p>${"A pipit rose. ".repeat(40)}</p>`,
  };
  const urlOf = (name) => `https://unasked.test/${name}`;
  retrace.sites.serve(urlOf("end"), "<title>The end</title>");
  for (const [name, html] of Object.entries(pages)) {
    retrace.sites.serve(
      urlOf(name),
      `<title>Acme</title>${html}${name === "refreshed" ? "" : leave}`,
    );
    // Unlike a tab that the test drives, this one never counts as touched.
    const { id } = await retrace.control.evaluate(
      (url) => chrome.tabs.create({ url }),
      urlOf(name),
    );
    t.after(() => retrace.control.evaluate((tab) => chrome.tabs.remove(tab), id));
    const shown = () => retrace.control.evaluate((tab) => chrome.tabs.get(tab), id);
    await until(async () => (await shown()).url === urlOf("end"), `${name} to leave`);
  }
  const clicked = await visit(t, urlOf("clicked"), `<title>Acme</title><a href="/end">On</a>`);
  await listed(urlOf("clicked"));
  await clicked.getByRole("link").click();
  await afterAnotherVisit(t);
  await assertNotStored(urlOf("hop"));
  await Promise.all(["picture", "clicked"].map((name) => listed(urlOf(name))));
  await captured(retrace, urlOf("long"), "dipper");
  await captured(retrace, urlOf("refreshed"), "pipit");
  await copyAgain();
  await assertNotStored(urlOf("hop"));
});

test("Undo outlasts a slow hop being taken back in the background", async (t) => {
  const [note, hop, end] = ["note", "hop", "end"].map((path) => `https://undone.test/${path}`);
  await retrace.request("add", { items: [{ url: note, title: "Note", text: "A firecrest" }] });
  retrace.sites.serve(end, "<title>The end</title>");
  const page = await visit(t, hop, "<title>One moment</title>");
  await listed(hop);
  const { undo } = await retrace.request("forgetItems", { ids: [(await get(note)).id] });
  await page.evaluate((to) => location.replace(to), end);
  await until(async () => (await get(hop)) === null, "the hop to be taken back");
  await retrace.request("undo", { id: undo });
  assert.deepEqual([(await get(note)).text, await get(hop)], ["A firecrest", null]);
});

test("an article that sends its reader on keeps its text", async (t) => {
  const [url, wall] = ["https://news.test/story", "https://news.test/subscribe"];
  retrace.sites.serve(wall, "<title>Subscribe</title>");
  const page = await visit(t, url, `<title>Story</title><p>${"A wren sang on. ".repeat(40)}</p>`);
  await captured(retrace, url, "wren");
  await page.evaluate((to) => location.replace(to), wall);
  await listed(wall);
  await afterAnotherVisit(t);
  assert.match((await get(url)).text, /wren/);
  await configure({ pages: false });
});

test("moving within a forgotten page leaves it out, and loading it at a section brings it back", async (t) => {
  const url = "https://forgotten.test/article";
  const { moveWithin } = await openArticle(t, `${url}?utm_source=mail`);
  await listed(url);
  await retrace.request("forget", { url });
  await retrace.stopServiceWorker();
  await moveWithin();
  await afterAnotherVisit(t);
  await assertNotStored(url);
  await copyAgain();
  await assertNotStored(url);

  const link = `<title>Mail</title><a href="${url}#part" target="_blank">Read</a>`;
  retrace.sites.serve(url, "<title>Article</title>");
  await (await visit(t, "https://mail.test/", link)).getByRole("link").click();
  assert.equal((await listed(url)).visits, 1);
});

test("a page opened during a pause stays out by every route, until it goes to another page", async (t) => {
  const [url, known] = ["https://paused.test/live", "https://paused.test/known"];
  const again = await visit(t, known, "<title>Known</title>");
  const { seen } = await listed(known);
  await configure({ pausedUntil: Date.now() + DAY });
  const { page, moveWithin } = await openArticle(t, `${url}?from=mail`);
  await again.reload();
  await again.goto(known);
  await configure({ pausedUntil: null });

  await retrace.reloadExtension();
  await moveWithin();
  await afterAnotherVisit(t);
  await copyAgain();
  await assertNotStored(url, `${url}?from=mail`);
  const item = await get(known);
  assert.deepEqual([item.seen, item.visits], [seen, 1]);

  await page.evaluate(() => {
    history.pushState(null, "", "/routed");
    document.title = "Routed";
  });
  await captured(retrace, "https://paused.test/routed", (it) => it.title === "Routed");
  await again.goto(known);
  await captured(retrace, known, (it) => it.visits === 2);
});

test("a page that tidies its address as it loads is one item, with a title that came late", async (t) => {
  const url = "https://tidy.test/page";
  retrace.sites.serve(url, `<script>history.replaceState(null, "", "/page")</script>`);
  const page = await visit(t, `${url}?campaign_code=7`);
  await captured(retrace, url, () => true);
  await page.evaluate(() => Object.assign(document, { title: "Late" }));
  assert.equal((await listed(url)).visits, 1);
  await copyAgain();
  await assertNotStored(`${url}?campaign_code=7`);
});

test("watching navigations shows no warning that the history does not", async () => {
  const [asShipped, without] = await retrace.control.evaluate(() => {
    const { name, version, permissions } = chrome.runtime.getManifest();
    const warnings = (asked) =>
      chrome.management.getPermissionWarningsByManifest(
        JSON.stringify({ manifest_version: 3, name, version, permissions: asked }),
      );
    return Promise.all([permissions, ["history"]].map(warnings));
  });
  assert.deepEqual(asShipped, without);
});
