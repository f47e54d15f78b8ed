// Other sites' chats, lists of links, saved files and the browser's bookmarks, on the Import screen.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { Desktop, hasDesktop } from "../../scripts/support/desktop.ts";
import { PROMPT_DEBUGGER } from "../../scripts/support/prompt-buttons.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { outsideData } from "../support/browser.mjs";
import { makePdf } from "../support/pdf.mjs";
import { everything, file, finished, importFiles, titlesFound } from "../support/transfer.mjs";

// Only a browser with a window can show the prompt for the bookmarks.
const desktop = hasDesktop() ? await Desktop.start() : undefined;
const retrace = await Retrace.launch(desktop && { desktop: desktop.env, args: [PROMPT_DEBUGGER] });
after(() => retrace.close().finally(() => desktop?.stop()));
await retrace.onboard();
await retrace.request("configure", { settings: { embeddingPaused: true } });
const page = await retrace.open("app.html#import");

const samples = outsideData("sources");
/** The format, how many items, and for some words the speakers of the item that has them. */
const SAMPLES = {
  "grok-2025-06-export.json": ["Grok", 1, "Are ponds sentient organelles", "ua".repeat(5)],
  "ai-studio-2026-01.json": ["AI Studio", 1, "asyclic graphical models Bayesian Network", "ua"],
  "open-webui-2025-04.json": ["Open WebUI", 1, "diagnose a politician Barry Goldwater", "ua"],
  "pocket.csv": ["Pocket", 7, '"You Might Not Need jQuery"'],
  "instapaper.csv": ["Instapaper", 4, "Foursquare"],
  "omnivore.json": ["Omnivore", 20, "Breitling"],
};

test("each real export gives its items, and none again", { skip: samples.skip }, async () => {
  const paths = Object.keys(SAMPLES).map((name) => join(samples.path, name));
  const rows = await importFiles(retrace, page, ...paths);
  for (const [at, [format, count, query, speakers]] of Object.values(SAMPLES).entries()) {
    assert.match(rows[at], new RegExp(`${format} ·.*\\n${count} added$`, "s"));
    const { hits } = await retrace.request("search", { query, mode: "words" });
    const { turns } = await retrace.request("get", { url: hits[0].url });
    assert.equal(turns?.map(({ role }) => role[0]).join(""), speakers, format);
  }
  const items = await everything(retrace);
  assert.doesNotMatch(JSON.stringify(items), /Verifying the Factorization/);
  await importFiles(retrace, page, ...paths.toReversed());
  assert.deepEqual(await everything(retrace), items);
});

test("PDFs, Chromium's own MHTML and Markdown are found, and a bad file says why", async () => {
  const shown = await retrace.context.newPage();
  const body = `<meta charset=utf-8><title>Kilns</title><nav>Sitemap</nav><h1>Firing</h1>
    <p>Stoke the firebox, naïvely.<ul><li>Oak<li>Ash</ul>`;
  await shown.route("**/*", (route) => route.fulfill({ contentType: "text/html", body }));
  await shown.goto("https://pots.test/kilns");
  const session = await retrace.context.newCDPSession(shown);
  const { data: mhtml } = await session.send("Page.captureSnapshot");
  await shown.close();

  const rows = await importFiles(
    retrace,
    page,
    file("Lease.pdf", makePdf([["The tenant keeps the gutters clear."]])),
    file("Scan.pdf", makePdf([[]])),
    file("Torn.pdf", "%PDF-1.4\n1 0 obj"),
    file("Kilns.mhtml", mhtml),
    file("Log.md", "# Loom log\n\nThreaded the <b>heddles</b>."),
    file("links.csv", "Title;URL;Time_Added\r\nWarp;https://looms.test/;1,6E+09\r\n"),
  );
  const expected = [/PDF.*1 added/s, /no text/, /not a valid PDF/, /Saved page.*1 added/s];
  for (const [at, row] of [...expected, /Markdown/, /1 added.*without a date/s].entries()) {
    assert.match(rows[at], row);
  }
  const found = ["gutters", "naïvely", "heddles", "sitemap"].map((it) => titlesFound(retrace, it));
  assert.deepEqual(await Promise.all(found), [["Lease"], ["Kilns"], ["Loom log"], []]);
  await retrace.screenshot(page, "import-saved-files");
  const { id } = await retrace.request("get", { url: "https://pots.test/kilns" });
  const reader = await retrace.open(`app.html#item/${id}`);
  await reader.getByRole("heading", { name: "Firing" }).waitFor();
  await reader.close();
});

const skip = !desktop && "needs Linux with Xvfb and xdotool";

test("a click imports the browser's bookmarks and gives the permission back", {
  skip,
}, async () => {
  const manager = await retrace.open("chrome://bookmarks");
  await manager.evaluate(async () => {
    const { id } = await chrome.bookmarks.create({ title: "Boats" });
    await chrome.bookmarks.create({ parentId: id, title: "Reefing", url: "https://sails.test/" });
  });
  await manager.close();
  await page.bringToFront();
  await page.getByRole("button", { name: "Import this browser’s bookmarks" }).click();
  await desktop.answerPrompt(retrace.profile, "Allow");
  assert.match((await finished(retrace, page, ["This browser’s bookmarks"]))[0], /1 added/);
  const { title, tags } = await retrace.request("get", { url: "https://sails.test/" });
  assert.deepEqual([title, tags], ["Reefing", ["Boats"]]);
  const isHeld = () => chrome.permissions.contains({ permissions: ["bookmarks"] });
  assert.equal(await page.evaluate(isHeld), false);
});
