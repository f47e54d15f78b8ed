// Faults from outside the engine. Each must end in a working product, and a message where one is due.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { SAMPLE_CHAT, SAMPLE_PAGES, serveSamples } from "../../scripts/start/samples.ts";
import { extensionDir } from "../../scripts/support/paths.ts";
import { launch, until } from "../support/browser.mjs";
import { captured } from "../support/capture.mjs";
import { nameOf, readRaw, writeRaw } from "../support/raw-archive.mjs";

const scratch = mkdtempSync(join(tmpdir(), "retrace-copies-"));

function copyOfBuild(name, changeManifest) {
  const folder = join(scratch, name);
  cpSync(extensionDir, folder, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  changeManifest(manifest);
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  return folder;
}

const options = { extension: copyOfBuild("installed", () => {}) };
const retrace = await launch(options);
after(() => rmSync(scratch, { recursive: true }));
await retrace.onboard({ pages: true, chats: true });
await retrace.request("add", {
  items: SAMPLE_PAGES.map(({ url, title, parts }) => ({ url, title, text: parts.join("\n\n") })),
});
await retrace.settled();

async function assertAllFound() {
  for (const { url, title } of SAMPLE_PAGES) {
    const { hits } = await retrace.request("search", { query: title, mode: "words" });
    assert.equal(hits[0]?.url, url);
  }
  await retrace.settled();
  const [{ url, description }] = SAMPLE_PAGES;
  assert.equal((await retrace.request("search", { query: description })).hits[0].url, url);
}

test("damaged or missing files are rebuilt from the items", async () => {
  await until(async () => (await retrace.request("usage")).indexBytes > 0, "a saved index");
  const raw = await readRaw(retrace);
  const [largest] = Object.entries(raw.files)
    .filter(([, bytes]) => nameOf(bytes).startsWith("words"))
    .sort(([, a], [, b]) => b.length - a.length)[0];
  const { [largest]: _, ...withoutSegment } = raw.files;
  const scribbled = Object.entries(raw.files).map(([name, base64]) => {
    const bytes = Buffer.from(base64, "base64");
    for (let at = 80; at < bytes.length; at += 97) bytes[at] ^= 0xff;
    return [name, bytes.toString("base64")];
  });
  for (const files of [withoutSegment, Object.fromEntries(scribbled)]) {
    await writeRaw(retrace, { ...raw, files });
    await assertAllFound();
  }
});

test("a panic is reported to the caller and shown, and the next request works", async () => {
  const panel = await retrace.open("panel.html");
  await panel.getByRole("option").first().waitFor();
  // A record that claims to be 3 GB long makes Rust panic as it reserves room for it.
  await retrace.inEngine(`{
    const { get } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.get = function (key) {
      const value = Object.defineProperty(new Uint8Array(1), "length", { value: 3e9 });
      const request = get.call(this, key);
      return this.name === "keys" ? Object.defineProperty(request, "result", { value }) : request;
    };
    null;
  }`);
  const { error } = await retrace.send({ type: "get", url: SAMPLE_PAGES[0].url });
  assert.equal(error.code, "internal");
  assert.match(error.message, /^The engine failed.*lost\.$/);
  await panel.getByText("The engine failed").waitFor();
  await retrace.screenshot(panel, "panel-crashed");
  assert.equal(await panel.getByText("The engine failed").count(), 1);
  await panel.close();
  await assertAllFound();
});

test("after an update, tabs that stayed open are captured again", async () => {
  serveSamples(retrace.sites);
  retrace.sites.serve("https://live.example/", "<title>Live</title><main><p>A heron waits.</p>");
  const [page, chat] = [
    await retrace.open("https://live.example/"),
    await retrace.open(SAMPLE_CHAT.url),
  ];
  await captured(retrace, page.url(), "heron");
  await captured(retrace, SAMPLE_CHAT.url, "derailleur");

  copyOfBuild("installed", (manifest) => Object.assign(manifest, { version: "99.0.0" }));
  await retrace.reloadExtension();
  assert.equal(
    await retrace.control.evaluate(() => chrome.runtime.getManifest().version),
    "99.0.0",
  );
  await page.evaluate(() => {
    history.pushState(null, "", "/next");
    document.querySelector("main").innerHTML = "<p>An otter swims past.</p>";
  });
  await chat.evaluate(() => {
    const row = `<div data-testid="transcript-row" data-index="2">
      <div data-testid="user-message"><p>And the jockey wheels?</p></div></div>`;
    document.querySelector("main").insertAdjacentHTML("beforeend", row);
  });
  await captured(retrace, "https://live.example/next", "otter");
  assert.equal((await captured(retrace, SAMPLE_CHAT.url, "jockey")).turns.length, 3);
  await assertAllFound();
});

test("a version loaded from another folder opens the same archive", async () => {
  await retrace.quit();
  // Without this permission the browser applies a quota, which the next test shrinks.
  options.extension = copyOfBuild("elsewhere", (manifest) => {
    manifest.permissions = manifest.permissions.filter((name) => name !== "unlimitedStorage");
  });
  await retrace.start();
  await assertAllFound();
});

test("a full disk fails the write, says so, and loses nothing", async () => {
  const session = await retrace.context.newCDPSession(retrace.control);
  const origin = `chrome-extension://${retrace.id}`;
  await retrace.stopEngine();
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  const url = "https://large.example/";
  const item = () => ({ url, title: "Large", text: randomBytes(30_000).toString("hex") });
  // The browser spends an allowance that it granted earlier before it asks again.
  const { error } = await until(
    async () => {
      const answer = await retrace.send({ type: "add", items: [item()] });
      return !answer.ok && answer;
    },
    "a write to fail",
    60_000,
  );
  assert.equal(error.code, "disk_full");

  const panel = await retrace.open("panel.html");
  retrace.sites.serve("https://late.example/", "<title>Late</title><p>A kingfisher dives.</p>");
  const late = await retrace.open("https://late.example/");
  await panel.getByText("disk is full").first().waitFor();
  await retrace.screenshot(panel, "panel-disk-full");
  assert.equal((await retrace.request("get", { url: SAMPLE_PAGES[0].url })).kind, "page");

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await retrace.request("dismissProblem");
  await retrace.request("forget", { url });
  await late.reload();
  await captured(retrace, late.url(), "kingfisher");
  await assertAllFound();
});

test("on a full disk Forget and Erase work, say so, and last", async () => {
  const session = await retrace.context.newCDPSession(retrace.control);
  const origin = `chrome-extension://${retrace.id}`;
  const [forgotten, kept] = SAMPLE_PAGES.map(({ url }) => ({ url }));
  const hasReserve = () =>
    retrace.control.evaluate(async () => (await navigator.storage.estimate()).usage > 2 << 20);
  await until(hasReserve, "the reserve to be set aside");
  await retrace.stopEngine();
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  // Smaller and smaller, until the browser's last allowance is spent.
  for (const bytes of [30_000, 1000, 1]) {
    const item = () => ({
      url: `https://large.example/${randomBytes(4).toString("hex")}`,
      title: "Large",
      text: randomBytes(bytes).toString("hex"),
    });
    const isFull = async () => !(await retrace.send({ type: "add", items: [item()] })).ok;
    await until(isFull, "a write to fail", 60_000);
  }

  assert.deepEqual(await retrace.request("forget", forgotten), { forgotten: 1 });
  await retrace.stopEngine();
  assert.equal(await retrace.request("get", forgotten), null);
  const { hits } = await retrace.request("search", { query: SAMPLE_PAGES[0].title, mode: "words" });
  assert.ok(hits.every(({ url }) => url !== forgotten.url));
  assert.equal((await retrace.request("get", kept)).kind, "page");

  await retrace.request("eraseEverything");
  await retrace.stopEngine();
  assert.equal((await retrace.request("status")).items, 0);
});
