// The extension and the command-line program as two devices, paired by native messaging.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Desktop, hasDesktop } from "../../scripts/support/desktop.ts";
import { PROMPT_DEBUGGER } from "../../scripts/support/prompt-buttons.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { until } from "../support/browser.mjs";
import { activate, copyForFirefox, noFirefox, startInFirefox } from "../support/firefox.mjs";
import { audit } from "../support/library.mjs";
import { Home, PAGES, REVISIONS } from "../support/program.mjs";
import { claudeCode } from "../support/transcripts.mjs";
import { titlesFound } from "../support/transfer.mjs";

const skip = !hasDesktop() && "needs Linux with Xvfb and xdotool";
const SLOW = { timeout: 45_000 };
const ARTICLE =
  "A lighthouse keeper trimmed the wick at dusk, and wound the clockwork that turned the quincunx lens. ";

describe("a browser and the program", { skip }, () => {
  const home = new Home();
  const url = "https://coast.test/keeper";
  let desktop, retrace;
  const files = () =>
    readdirSync(home.data, { recursive: true })
      .map((name) => join(home.data, name))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  const isOnDisk = (text) =>
    files().some((path) => existsSync(path) && readFileSync(path).includes(text));

  before(async () => {
    desktop = await Desktop.start();
    retrace = await Retrace.launch({ desktop: desktop.env, args: [PROMPT_DEBUGGER] });
    await retrace.onboard({ pages: true });
    const items = PAGES.map(([title, text]) => ({ url: `https://a.test/${title}`, title, text }));
    await retrace.request("add", { items });
  });
  after(async () => {
    await retrace?.close();
    desktop?.stop();
  });

  test("one command and one click pair them, and Settings gives the lines to paste", async () => {
    assert.equal((await home.run("connect", "--profile", retrace.profile)).status, 0);
    const page = await retrace.open("app.html#settings/terminal");
    await page.getByRole("button", { name: "Connect", exact: true }).click();
    await desktop.answerPrompt(retrace.profile, "Allow");
    await page
      .getByText(`retrace -- ${home.program} --data '${home.data}' mcp`)
      .first()
      .waitFor(SLOW);
    await page.getByText("goes to that assistant’s vendor").waitFor();
    await audit(page, "terminal settings");
    await retrace.screenshot(page, "terminal-settings");
    await retrace.settled();
    await retrace.request("syncNow");
    await page.close();
  });

  test("both rank alike, to the last digit", async () => {
    await home.json("sync");
    const ranked = ({ hits }) => hits.map(({ url, score, excerpt }) => [url, score, excerpt]);
    for (const query of ["mending a bicycle puncture", "otter sleeping", "flour"]) {
      const own = ranked(await retrace.request("search", { query }));
      assert.ok(own.length > 0);
      assert.deepEqual(ranked(await home.json("search", query)), own);
    }
  });

  test("a transcript imported in the terminal is found in the popup", async () => {
    await retrace.stopServiceWorker();
    const session = claudeCode("s-1", "Why does the glaze crack?", "The kiln cools too fast.");
    home.file(".claude/projects/-src/s-1.jsonl", session);
    await home.json("import", "--agents");
    await retrace.request("syncNow");
    const popup = await retrace.open("popup.html");
    await popup.locator("input[type=search]").fill("kiln");
    await popup.getByText("Why does the glaze crack?").first().waitFor();
    await popup.close();
  });

  test("a page that was read is found by the official client, with the browser closed", async (t) => {
    retrace.sites.serve(url, `<title>Keeper</title><main><p>${ARTICLE.repeat(6)}</p></main>`);
    await retrace.open(url);
    await until(async () => (await retrace.request("get", { url }))?.text, "the capture");
    await retrace.settled();
    await retrace.request("syncNow");
    await retrace.quit();
    t.after(() => retrace.start());
    for (const revision of REVISIONS) {
      const { call } = await home.assistant(t, revision);
      await until(async () => (await call("recent")).archive.isFullyIndexed, "the copy");
      const { archive, untrusted } = await call("search", { query: "tending a beacon by the sea" });
      assert.equal(untrusted.hits[0].url, url);
      assert.ok(Date.parse(archive.lastChangeFromBrowser) > 0);
      assert.match((await call("read", { url })).untrusted.text, /trimmed the wick/);
    }
  });

  test("a rule hides a site from assistants, and forgetting wipes the program's files", async (t) => {
    const { call } = await home.assistant(t, REVISIONS[1]);
    await retrace.request("setRule", { pattern: "a.test", level: "titleOnly" });
    assert.ok(isOnDisk("quincunx"));
    await retrace.request("forget", { url });
    await retrace.request("syncNow");
    await until(() => !isOnDisk("quincunx"), "the text to be wiped, with no command run");
    const { hits } = (await call("recent")).untrusted;
    assert.deepEqual(
      hits.map((hit) => hit.url),
      ["retrace:claude-code/s-1"],
    );
  });

  test("a file larger than one native message arrives whole", async () => {
    // In an id, which no model has to read.
    const id = randomBytes(1_200_000).toString("base64");
    const session = claudeCode("s-2", "Fire the pots").replace('"0-0"', `"${id}"`);
    await home.json("import", home.file("large.jsonl", session));
    assert.ok(files().some((path) => path.endsWith(".age") && statSync(path).size > 2 ** 20));
    await retrace.request("syncNow");
    const { turns } = await retrace.request("get", { url: "retrace:claude-code/s-2" });
    assert.ok(turns[0].id === id);
  });

  test("disconnecting removes the key, the files and the browser's way in", async () => {
    const { key } = await retrace.request("recoveryKey");
    assert.deepEqual(
      files().filter((path) => statSync(path).mode & 0o077),
      [],
    );
    assert.ok(isOnDisk(key));
    assert.equal((await home.run("disconnect")).status, 0);
    assert.ok(!isOnDisk(key) && !files().some((path) => path.endsWith(".age")));
    assert.deepEqual(readdirSync(join(retrace.profile, "NativeMessagingHosts")), []);
    await assert.rejects(retrace.request("syncNow"), /cannot be reached/);
    assert.equal((await home.run("sync")).status, 4);

    const page = await retrace.open("app.html#settings/terminal");
    await page.getByRole("button", { name: "Connect", exact: true }).click();
    await page.getByRole("alert").getByText("cannot be reached").waitFor();
    await page.getByRole("button", { name: "Disconnect" }).click();
    await until(async () => (await retrace.request("syncStatus")) === null, "sync to stop");
  });
});

const noLinuxFirefox = noFirefox || (process.platform !== "linux" && "needs Linux");

test("the program gives Firefox a sync folder", { skip: noLinuxFirefox }, async (t) => {
  const home = new Home();
  const at = (name) => join(home.path, name);
  for (const name of [".mozilla", "Shared"]) mkdirSync(at(name));
  assert.equal((await home.run("connect", "--folder", at("Shared"))).status, 0);
  const extension = copyForFirefox(at("extension"));
  const { app, request } = await startInFirefox(t, extension, at("Downloads"), home.env);
  await request("add", { items: [{ url: "https://a.test/", title: "Keeper", text: ARTICLE }] });
  await app.evaluate(() => {
    location.hash = "settings/terminal";
  });
  await activate(app, "button::-p-text(Connect)");
  await app.waitForSelector("::-p-text(goes to that assistant’s vendor)");
  await request("syncNow");
  await home.json("sync");
  assert.deepEqual(await home.titles("quincunx"), ["Keeper"]);
  assert.ok(readdirSync(at("Shared"), { recursive: true }).some((name) => name.endsWith(".age")));

  const session = claudeCode("s-1", "Why does the glaze crack?", "The kiln cools too fast.");
  home.file(".claude/projects/-src/s-1.jsonl", session);
  await home.json("import", "--agents");
  await request("syncNow");
  assert.deepEqual(await titlesFound({ request }, "kiln"), ["Why does the glaze crack?"]);
});
