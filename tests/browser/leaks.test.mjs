// What our own mock pages, and the scripts and frames that run in them, cannot get at.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { TERMS } from "../../extension/generated/protocol.ts";
import { extensionDir, root } from "../../scripts/support/paths.ts";
import { launch, until } from "../support/browser.mjs";
import { asContentScript, assertNowhere, tabIdOf } from "../support/capture.mjs";
import { becomes, box, openedBy } from "../support/library.mjs";
import { focusedOverlay, openOverlay, overlayHits, overlayIsArmed } from "../support/overlay.mjs";

const CHAT_PAGE = "https://claude.ai/new";
const OTHER_PAGE = "https://news.example/";
const SECRET = { url: "https://claude.ai/diary", title: "Marzipan diary", text: "Marzipan plans" };
const KEY = "key-of-the-leak-test";

const retrace = await launch();
await retrace.onboard({ pages: true, chats: true });
await retrace.request("configure", { settings: { embeddingPaused: true } });
await retrace.request("add", { items: [SECRET] });
await retrace.request("saveKey", { server: "https://models.example", key: KEY });
// With no CSP of their own, so that nothing but Retrace's guards stands in their way.
for (const url of [CHAT_PAGE, OTHER_PAGE]) retrace.sites.serve(url, "<textarea></textarea>");

function namesIn(text, pattern) {
  return [...text.matchAll(pattern)].map(([, name]) => name);
}

async function requestsOpenTo(send) {
  const open = [];
  for (const type of Object.keys(TERMS).sort()) {
    const { error } = await send({ type });
    if (!error?.message.includes("this sender may not")) open.push(type);
  }
  return open;
}

const sendFrom = (frame) => (message) =>
  frame.evaluate((sent) => chrome.runtime.sendMessage(sent), message);

async function open(t, url) {
  const page = await retrace.open(url);
  t.after(() => page.close());
  return page;
}

/** By the address that changes at each start, as if the page had learnt it. */
async function embed(page, path) {
  const handle = await page.evaluateHandle(
    async (src) => {
      const frame = Object.assign(document.createElement("iframe"), { src });
      document.body.append(frame);
      await new Promise((loaded) => frame.addEventListener("load", loaded));
      return frame;
    },
    await retrace.control.evaluate((file) => chrome.runtime.getURL(file), path),
  );
  return handle.contentFrame();
}

test("a web page has no line to the extension, and reaches none of its files", async (t) => {
  const files = readdirSync(extensionDir).filter((name) => name.includes("."));
  for (const url of [OTHER_PAGE, CHAT_PAGE]) {
    const page = await open(t, url);
    assert.equal(await page.evaluate(() => typeof globalThis.chrome?.runtime), "undefined");
    const fetched = await page.evaluate(
      ([base, names]) =>
        Promise.all(
          names.map((name) =>
            fetch(base + name).then(
              () => name,
              () => null,
            ),
          ),
        ),
      [retrace.url(""), files],
    );
    assert.deepEqual(fetched.filter(Boolean), []);
    assert.match((await embed(page, "app.html")).url(), /^chrome-error:/);
  }
});

test("a content script can capture and little else", async (t) => {
  const page = await open(t, OTHER_PAGE);
  const send = async (message) => (await asContentScript(retrace, page, message))[0];
  assert.deepEqual(await requestsOpenTo(send), [
    "captureChat",
    "capturePage",
    "capturePdf",
    "captureResponse",
    "leftByItself",
    "openOfferedCopy",
    "openPanel",
    "siteSettings",
    "webSearchQuery",
  ]);
  assert.equal((await send({ type: "openOfferedCopy" })).error.code, "forbidden");
  const { value } = await send({ type: "siteSettings" });
  assert.deepEqual(Object.keys(value).sort(), ["capture", "overlayKey"]);
});

test("a content script reads no key and writes no setting in storage", async (t) => {
  const target = { tabId: await tabIdOf(retrace, await open(t, CHAT_PAGE)) };
  const [{ result }] = await retrace.control.evaluate(
    (injection) => {
      const func = async () => {
        const tries = ["local", "sync", "session"].flatMap((area) => [
          (async () => chrome.storage[area].get(null))(),
          (async () => chrome.storage[area].set({ history: true }))(),
        ]);
        return (await Promise.allSettled(tries)).map(({ status }) => status);
      };
      return chrome.scripting.executeScript({ ...injection, func });
    },
    { target },
  );
  assert.deepEqual(result, Array(6).fill("rejected"));
  const stored = await retrace.control.evaluate(() => chrome.storage.local.get(null));
  assert.ok(JSON.stringify(stored).includes(KEY), "the key was there to be read");
});

test("a content script files nothing under another origin, and reads no item of its own", async (t) => {
  const page = await open(t, CHAT_PAGE);
  const capture = async (type, url) => {
    const turns = [{ role: "user", text: "forgery" }];
    const rest =
      type === "captureChat" ? { turns, reachesEnd: true, live: true } : { text: "forgery" };
    const message = { type, url, title: "forgery", openedAt: Date.now(), ...rest };
    return (await asContentScript(retrace, page, message))[0];
  };
  const elsewhere = [
    "https://chatgpt.com/c/1",
    "http://claude.ai/chat/1",
    "https://claude.ai:8443/chat/1",
    "https://claude.ai.example/chat/1",
    "https://claude.ai@news.example/",
  ];
  for (const type of ["capturePage", "captureChat", "capturePdf"]) {
    for (const url of elsewhere) assert.equal((await capture(type, url)).error?.code, "forbidden");
  }
  await assertNowhere(retrace, "forgery");

  const probe = { type: "capturePage", url: SECRET.url, title: "", text: "", openedAt: Date.now() };
  const [reply] = await asContentScript(retrace, page, probe);
  assert.equal(reply.ok, true);
  assert.doesNotMatch(JSON.stringify(reply), /marzipan/i);
});

test("an overlay frame that the page embeds itself stays blank and is refused", async (t) => {
  const page = await open(t, CHAT_PAGE);
  await overlayIsArmed(page);
  const frame = await embed(page, "overlay.html");
  await frame.evaluate(() => {
    const send = chrome.runtime.sendMessage;
    chrome.runtime.sendMessage = (message) => (globalThis.claim = send(message));
  });
  await page.evaluate(() => {
    const { port1, port2 } = new MessageChannel();
    frames[0].postMessage(crypto.randomUUID(), "*", [port2]);
    port1.postMessage({ type: "open" });
  });
  assert.equal((await until(() => frame.evaluate(() => globalThis.claim))).error.code, "forbidden");
  assert.deepEqual(await requestsOpenTo(sendFrom(frame)), ["claimOverlay"]);
  assert.equal(await frame.locator("body").innerText(), "");
  assert.equal(await box(frame).count(), 0);
});

test("the page can neither open the real overlay, nor type in it, nor see its hits", async (t) => {
  const page = await open(t, CHAT_PAGE);
  const fake = (init) => page.locator("textarea").dispatchEvent("keydown", init);
  await page.evaluate(() => {
    globalThis.overheard = [];
    addEventListener("message", ({ data }) => overheard.push(data), true);
  });
  await overlayIsArmed(page);
  await fake({
    key: "k",
    code: "KeyK",
    [process.platform === "darwin" ? "metaKey" : "ctrlKey"]: true,
  });
  assert.equal(await page.evaluate(() => document.activeElement.localName), "body");

  const frame = await openOverlay(page);
  await overlayHits(frame);
  await fake({ key: "x" });
  await fake({ key: "Enter", altKey: true });
  await page.keyboard.type("marzipan");
  await until(async () => (await box(frame).inputValue()) === "marzipan");
  assert.equal((await overlayHits(frame))[0].title, SECRET.title);
  assert.ok(await focusedOverlay(page));
  const seen = await page.evaluate(() => ({
    found: window.find("marzipan", false, false, true, false, true),
    frames: window.length,
    shadow: document.querySelector("retrace-layer").shadowRoot,
    draft: document.querySelector("textarea").value,
    overheard,
  }));
  assert.deepEqual(seen, { found: false, frames: 0, shadow: null, draft: "", overheard: [] });
  assert.deepEqual(await requestsOpenTo(sendFrom(frame)), [
    "hitContext",
    "moreHits",
    "openHit",
    "preview",
    "search",
    "webSearchQuery",
  ]);
});

test("a hit whose address is a script opens as the stored copy", async () => {
  const { id } = await retrace.request("get", { url: SECRET.url });
  const hit = { id, kind: "page", url: SECRET.url, openUrl: "javascript:alert(1)" };
  const opened = await openedBy(retrace, () => retrace.request("openHit", { hit, query: "" }));
  assert.ok(opened.startsWith(retrace.url(`app.html#item/${id}`)), opened);
});

test("the CSP stops inline and remote code, remote images, styles and frames", async (t) => {
  const page = await open(t, "app.html");
  await page.evaluate(() => {
    globalThis.stopped = [];
    addEventListener("securitypolicyviolation", (event) => stopped.push(event.effectiveDirective));
    const at = "https://remote.example/";
    const markup = `<script>stopped.push("ran")</script><script src="${at}"></script>
      <img src="${at}"><link rel="stylesheet" href="${at}"><iframe src="${at}"></iframe>
      <video src="${at}"></video><base href="${at}">`;
    document.body.append(document.createRange().createContextualFragment(markup));
  });
  const expected = [
    "base-uri",
    "frame-src",
    "img-src",
    "media-src",
    "script-src-elem",
    "style-src-elem",
  ];
  await becomes(() => page.evaluate(() => [...new Set(stopped)].sort()), expected);
  assert.ok(!retrace.sites.requests.some(({ url }) => url.includes("remote.example")));
});

test("the manifest asks for nothing unused, and the store text gives a reason for each", () => {
  const read = (...path) => readFileSync(join(...path), "utf8");
  const manifest = JSON.parse(read(extensionDir, "manifest.json"));
  const code = ["service-worker.js", "popup.js"].map((name) => read(extensionDir, name)).join();
  // These have no namespace of their own.
  const uses = {
    activeTab: '"saveNow"',
    favicon: "/_favicon/",
    unlimitedStorage: "indexedDB.open",
  };
  for (const name of manifest.permissions) {
    assert.ok(code.includes(uses[name] ?? `chrome.${name}.`), `${name} is unused`);
  }
  const explained = namesIn(read(root, "docs/store-listing.md"), /^\| `(\w+)` \|/gm);
  assert.deepEqual(explained, manifest.permissions);
  assert.equal(manifest.externally_connectable, undefined);
});
