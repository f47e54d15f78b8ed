// Whatever stalls or dies, a request is answered, and a screen recovers without showing why.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import { extensionDir } from "../../scripts/support/paths.ts";
import { ABOUT_KELP, KELP, OTTERS, STARTER } from "../support/assist.mjs";
import { launch, until } from "../support/browser.mjs";

const extension = mkdtempSync(join(tmpdir(), "retrace-unanswered-"));
cpSync(extensionDir, extension, { recursive: true });
const retrace = await launch({ extension });
after(() => rmSync(extension, { recursive: true }));
await retrace.onboard();
await retrace.request("add", { items: [KELP, OTTERS, STARTER] });
await retrace.settled();

const BY_MEANING = "tall seaweed";
const search = async (query, mode) => (await retrace.send({ type: "search", query, mode })).value;
const original = (name) => readFileSync(join(extensionDir, name), "utf8");

/** The next engine starts with this script. Gives a function that puts the original back. */
async function replaceScript(t, name, text) {
  const restore = () => writeFileSync(join(extension, name), original(name));
  writeFileSync(join(extension, name), text);
  await retrace.stopEngine();
  t.after(() => {
    restore();
    return retrace.stopEngine();
  });
  return restore;
}

/** A panel that remembers every warning or failure that it ever shows. */
async function openPanel(t) {
  const panel = await retrace.open("panel.html");
  t.after(() => panel.close());
  await panel.evaluate(() => {
    globalThis.complaints = new Set();
    const look = () => {
      for (const { textContent } of document.querySelectorAll("[role=alert], .banner")) {
        complaints.add(textContent);
      }
    };
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
  });
  return Object.assign(panel, {
    type: (query) => panel.locator("input[type=search]").fill(query),
    shows: ({ title }) => panel.locator(".row", { hasText: title }).first().waitFor(),
    isFinal: () => panel.locator('.hit-list[aria-busy="false"]').waitFor(),
    complaints: () => panel.evaluate(() => [...complaints]),
  });
}

test("with an empty encoder worker, searches and Ask go by words, and wiping goes on", async (t) => {
  const secret = { url: "https://a.example/", title: "Secret", text: "The zanzibarite is here." };
  const isOnDisk = async () => {
    const names = await retrace.control.evaluate(async () => {
      const holders = [];
      for await (const [name, handle] of await navigator.storage.getDirectory()) {
        const text = await (await handle.getFile()).text().catch(() => "zanzibarit");
        if (text.includes("zanzibarit")) holders.push(name);
      }
      return holders;
    });
    return names.length > 0;
  };
  await replaceScript(t, "encoder-worker.js", "");
  await retrace.request("add", { items: [secret] });
  await until(isOnDisk, "the word index to be saved");
  for (const mode of ["auto", "meaning", "thorough"]) {
    const { hits, late } = await search("sourdough", mode);
    assert.deepEqual([hits[0].url, hits[0].foundBy, late], [STARTER.url, "words", true], mode);
  }
  const { answer, problem } = await retrace.request("ask", { question: ABOUT_KELP });
  assert.match(answer, /60 centimetres/);
  assert.match(problem.message, /only your words/);
  const { id } = await retrace.request("get", { url: KELP.url });
  assert.equal((await retrace.request("related", { id })).similar[0].url, OTTERS.url);

  const panel = await openPanel(t);
  await panel.type(BY_MEANING);
  await panel.getByText("Still searching by meaning").waitFor();
  await retrace.screenshot(panel, "panel-meaning-late");
  await retrace.request("forget", { url: secret.url });
  await until(async () => !(await isOnDisk()), "the forgotten word to be wiped");
  await panel.close();

  await until(
    async () => {
      const skipAhead = "{ const { now } = Date; Date.now = () => now() + 660_000; }";
      // It may have been released since the last look.
      await retrace.inEngine(skipAhead).catch(() => {});
      await retrace.control.waitForTimeout(1_500);
      return !(await retrace.control.evaluate(() => chrome.offscreen.hasDocument()));
    },
    "the idle engine to be released",
    60_000,
  );
});

test("a slow model still gives meaning: a search asks again, and context waits", async (t) => {
  const slowly = `const fetchNow = fetch;
    globalThis.fetch = async (path) => {
      const response = await fetchNow(path);
      if (!String(path).startsWith("models/")) return response;
      let pauses = 10;
      const transform = async (chunk, onward) => {
        if (pauses-- > 0) await new Promise((resolve) => setTimeout(resolve, 300));
        onward.enqueue(chunk);
      };
      return new Response(response.body.pipeThrough(new TransformStream({ transform })));
    };`;
  await replaceScript(t, "encoder-worker.js", `{${slowly}}${original("encoder-worker.js")}`);
  assert.equal((await search(BY_MEANING)).late, true);
  const { markdown } = await retrace.request("context", { query: BY_MEANING });
  assert.ok(markdown.includes(KELP.url), markdown);
  await retrace.stopEngine();
  const panel = await openPanel(t);
  await panel.type(BY_MEANING);
  await panel.locator(".row", { hasText: KELP.title }).getByText("Meaning").waitFor();
  assert.deepEqual(await panel.complaints(), []);
});

test("a search that loses the service worker is made again, with nothing shown", async (t) => {
  const panel = await openPanel(t);
  await panel.shows(KELP);
  // The engine's next reply to a search is lost, so the service worker stops while one waits.
  await retrace.inEngine(`{
    const post = BroadcastChannel.prototype.postMessage;
    BroadcastChannel.prototype.postMessage = function (message) {
      if (globalThis.lost || !message.envelope?.value?.value?.hits) return post.call(this, message);
      globalThis.lost = true;
    };
    null;
  }`);
  await panel.type("sourdough");
  await until(() => retrace.inEngine("globalThis.lost"), "the search to arrive");
  await retrace.stopServiceWorker();
  await panel.locator(".row mark").first().waitFor();
  await panel.isFinal();
  assert.deepEqual(await panel.complaints(), []);
});

test("a reply that cannot be posted becomes an error, and the next request works", async () => {
  await retrace.request("status");
  await retrace.inEngine(`{
    const post = BroadcastChannel.prototype.postMessage;
    BroadcastChannel.prototype.postMessage = function (message) {
      if (message.envelope?.value?.value?.url) throw new DOMException("", "DataCloneError");
      post.call(this, message);
    };
    null;
  }`);
  const { error } = await retrace.send({ type: "get", url: KELP.url });
  assert.match(error.message, /could not pass the answer on/);
  assert.equal((await search("sourdough", "words")).hits[0].url, STARTER.url);
  await retrace.stopEngine();
});

test("a failed start is reported, runs nothing later, and a screen recovers by itself", async (t) => {
  const restore = await replaceScript(t, "engine-worker.js", "throw new Error('broken')");
  const { error } = await retrace.send({ type: "forget", url: KELP.url });
  assert.deepEqual([error.code, /could not start/.test(error.message)], ["engine_stopped", true]);
  const panel = await openPanel(t);
  await panel.type("sourdough");
  await panel.getByText("Retrace could not start").first().waitFor();
  await retrace.screenshot(panel, "panel-not-started");
  restore();
  await panel.locator(".row mark").first().waitFor();
  await until(async () => (await panel.getByText("could not start").count()) === 0);
  assert.notEqual(await retrace.request("get", { url: KELP.url }), null);
});

test("a worker that never says a word is answered for, and replaced", async (t) => {
  const restore = await replaceScript(t, "engine-worker.js", "");
  assert.equal((await retrace.send({ type: "search", query: "kelp" })).error.code, "timed_out");
  restore();
  assert.equal((await search("sourdough", "words")).hits[0].url, STARTER.url);
});

test("a worker whose thread is blocked is answered for, and replaced", async () => {
  await retrace.request("status");
  await retrace.inEngine(`new BroadcastChannel("block").onmessage = function () {
    this.postMessage("blocking");
    for (;;);
  }; null`);
  await retrace.control.evaluate(
    () =>
      new Promise((blocked) => {
        const channel = new BroadcastChannel("block");
        channel.onmessage = () => blocked();
        channel.postMessage(null);
      }),
  );
  const late = { url: "https://late.example/", title: "Late", text: "Added in the end." };
  const added = retrace.send({ type: "add", items: [late] });
  assert.equal((await retrace.send({ type: "get", url: KELP.url })).error.code, "timed_out");
  // Whichever it is told, that is what has happened.
  const { ok } = await added;
  assert.equal((await retrace.request("get", { url: late.url })) !== null, ok);
  assert.equal((await search("sourdough", "words")).hits[0].url, STARTER.url);
});

test("a search does not wait for the history's matches to be stored", async (t) => {
  const [worker] = retrace.context.serviceWorkers();
  await retrace.request("status");
  await worker.evaluate(() => {
    chrome.history.search = () => new Promise(() => {});
  });
  t.after(async () => {
    await retrace.request("configure", { settings: { history: false } });
    await retrace.stopServiceWorker();
  });
  await retrace.request("configure", { settings: { history: true } });
  assert.equal((await search("sourdough")).hits[0].url, STARTER.url);
  assert.notEqual((await retrace.request("status")).historyCopy, null);
});

test("a provider's slow vector leaves the word hits, and then reaches the box", async (t) => {
  const server = "http://models.test:8080/v1";
  const held = [];
  let isSlow = false;
  retrace.sites.serve(`${server}/*`, async (request, response) => {
    const { input } = await json(request);
    const vector = (text) => (/seaweed|divers/i.test(text) ? [1, 0] : [0, 1]);
    const data = input.map((text, index) => ({ index, embedding: vector(text) }));
    if (isSlow) await new Promise((release) => held.push(release));
    response.end(JSON.stringify({ data }));
  });
  await retrace.grantHosts(["http://models.test/*"]);
  const embedding = { provider: "compatible", server, model: "slow" };
  await retrace.request("configure", { settings: { assist: { embedding } } });
  await retrace.request("dismissProblem");
  await retrace.settled();
  // The local vectors are given up by the step after the last passage.
  await until(async () => (await search("seaweed", "meaning")).hits.length === 1);
  isSlow = true;
  const { hits, late } = await search("sourdough");
  assert.deepEqual([hits[0].url, late], [STARTER.url, true]);

  const panel = await openPanel(t);
  await panel.type(BY_MEANING);
  await panel.getByText("Still searching by meaning").waitFor();
  assert.equal(held.length, 2, "each query is sent once");
  for (const release of held) release();
  await panel.shows(KELP);
  await panel.isFinal();
  assert.deepEqual(await panel.complaints(), []);
});
