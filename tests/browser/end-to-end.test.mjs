// The main job: read pages and chats, then find them by what they were about, with no network.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { SAMPLE_CHAT, SAMPLE_PAGES, serveSamples } from "../../scripts/start/samples.ts";
import { launch, outsideData, until } from "../support/browser.mjs";
import { captured, textOf } from "../support/capture.mjs";
import { searchOverlay } from "../support/overlay.mjs";
import { savedChats } from "../support/saved-chats.mjs";

const TABS_AT_ONCE = 5;
const HITS_IN_VIEW = 3;
const UNIMPORTANT = new Set(["when", "with", "from", "under", "above", "against", "that"]);

/** Model-labelled, by the start of each article's id. */
const ARTICLE_DESCRIPTIONS = {
  "1ace8c85": "coworking firm under legal probe",
  "358cc4a0": "costliest goalie ever bought",
  "4219d096": "marmalade from orchard produce",
  "7916ecca": "chopper accident near Kandahar",
  "94fbcc26": "lamps exhibited at an Italian furniture fair",
  bd673bd7: "quilt stuffing sickens sleeper",
  d0382c0d: "deliberate grid cutoffs against blazes",
  ef2b3f26: "runaway feline reappears far away",
  f344ca5f: "steam above icy satellite of a gas giant",
};
const CHAT_DESCRIPTIONS = {
  "claude-2026-10-reconstructed.html": "removing chalky deposits from an appliance",
};

const [pages, chats] = [outsideData("pages"), outsideData("chats")];
const retrace = await launch({ keepWelcome: true });
/** Everything read so far, as `{url, description}`. */
const described = [];

async function read(url) {
  const tab = await retrace.open(url);
  const item = await captured(retrace, url);
  await tab.close();
  return item;
}

async function readAll(entries) {
  const queue = [...entries];
  const reader = async () => {
    for (let entry = queue.shift(); entry; entry = queue.shift()) {
      const item = await read(entry.url);
      const text = `${item.title} ${item.url} ${textOf(item)}`;
      for (const word of entry.description?.match(/\w{4,}/g) ?? []) {
        const isShared = new RegExp(`\\b${word.slice(0, 5)}`, "i").test(text);
        assert.ok(!isShared || UNIMPORTANT.has(word), `${entry.url} says "${word}"`);
      }
      if (entry.description) described.push({ url: item.url, description: entry.description });
    }
  };
  await Promise.all(Array.from({ length: TABS_AT_ONCE }, reader));
  await retrace.settled();
}

async function searchView(page, query) {
  await page.locator('input[type="search"]').fill(query);
  await page.locator(".search-box:not([data-busy])").waitFor();
  return page.getByRole("option").evaluateAll((rows) => rows.map(({ href }) => ({ url: href })));
}

/** The three surfaces share the list between them, each from a different start. */
async function assertFoundEverywhere(stride) {
  const surfaces = [
    ["popup.html", searchView],
    ["panel.html", searchView],
    [SAMPLE_CHAT.url, searchOverlay],
  ];
  for (const [start, [address, search]] of surfaces.entries()) {
    const page = await retrace.open(address);
    for (const { url, description } of described.filter((_, at) => (at + start) % stride === 0)) {
      const inView = async () =>
        (await search(page, description)).slice(0, HITS_IN_VIEW).some((hit) => hit.url === url);
      await until(inView, `${address} to find ${url} for "${description}"`, 15_000);
    }
    await page.close();
  }
}

test("nothing is captured before the first-run choices, and the popup leads there", async () => {
  serveSamples(retrace.sites);
  const early = await retrace.open(SAMPLE_CHAT.url);
  const welcome = await until(() =>
    retrace.context.pages().find((page) => page.url().includes("app.html")),
  );
  const popup = await retrace.open("popup.html");
  await popup.getByText("Set up Retrace").waitFor();
  await Promise.all([popup.close(), early.close()]);
  assert.equal((await retrace.request("status")).items, 0);

  await retrace.approveHosts();
  await welcome.getByRole("button", { name: "Start Retrace" }).click();
  await welcome.locator('input[type="search"]').waitFor();
  await welcome.close();
});

test("the sample pages and chat are read", () => readAll([...SAMPLE_PAGES, SAMPLE_CHAT]));

test("40 real articles are read, and each is found by its last words", {
  skip: pages.skip,
}, async () => {
  const truth = JSON.parse(readFileSync(join(pages.path, "ground-truth.json"), "utf8"));
  const articles = Object.entries(truth).map(([id, { url, articleBody }]) => {
    const html = gunzipSync(readFileSync(join(pages.path, "html", `${id}.html.gz`))).toString();
    // The saved pages still name live scripts, frames and images.
    retrace.sites.serve(url, html, { "content-security-policy": "default-src 'none'" });
    const ending = articleBody.match(/\p{L}+/gu).slice(-40, -10);
    return { url, ending: ending.join(" "), description: ARTICLE_DESCRIPTIONS[id.slice(0, 8)] };
  });
  assert.equal(articles.length, 40);
  await readAll(articles);
  for (const { url, ending } of articles) {
    const { hits } = await retrace.request("search", { query: ending, mode: "words", limit: 1 });
    assert.equal(hits[0].id, (await retrace.request("get", { url })).id, url);
  }
});

test("the saved chat pages are read, and each is found by a phrase", {
  skip: chats.skip,
}, async () => {
  const saved = savedChats(chats.path);
  for (const { url, html } of saved) retrace.sites.serve(url, html);
  await readAll(saved.map(({ url, file }) => ({ url, description: CHAT_DESCRIPTIONS[file] })));
  for (const { url, wanted } of saved) {
    const { hits } = await retrace.request("search", { query: wanted[0], limit: HITS_IN_VIEW });
    assert.ok(
      hits.some((hit) => hit.url === url),
      url,
    );
  }
});

test("the popup, the panel and the overlay find them by description", async () => {
  assert.ok(described.length > SAMPLE_PAGES.length);
  await assertFoundEverywhere(1);
});

test("again after the service worker and the engine are stopped", async () => {
  await retrace.stopEngine();
  await retrace.stopServiceWorker();
  await assertFoundEverywhere(3);
});

test("again after the browser restarts, with nothing indexed or embedded twice", async () => {
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  await retrace.quit();
  await retrace.start();
  const { unindexed, unembedded } = await retrace.request("status");
  assert.deepEqual({ unindexed, unembedded }, { unindexed: 0, unembedded: 0 });
  await assertFoundEverywhere(3);
  retrace.sites.serve("https://later.example/", "<title>Later</title><p>Capture still works.</p>");
  await read("https://later.example/");
});

test("the extension asked the network for nothing", async () => {
  // The one request that the log must show, which proves that it would show others.
  const canary = "https://claude.ai/canary";
  await retrace.control.evaluate((url) => fetch(url).then(() => {}), canary);
  await retrace.quit();
  assert.deepEqual(retrace.networkRequests(), [canary]);
});
