// Ask, deep search and summaries in the popup and the panel, with no provider and with mock ones.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  ABOUT_KELP,
  ask,
  ended,
  KELP,
  launchWithArchive,
  OTTERS,
  openAsk,
  PRIVATE,
  STARTER,
  sourceTitles,
  VISIT,
} from "../support/assist.mjs";
import { fails, ORIGINS, pausesAfter, recordsIn, says } from "../support/assist-providers.mjs";
import { until } from "../support/browser.mjs";
import { audit, becomes, button, openedBy, row, search } from "../support/library.mjs";

const { retrace, mocks, turnOn } = await launchWithArchive();
await retrace.grantHosts(ORIGINS);
const urlsIn = (message) => recordsIn(message).map(({ url }) => url);

test("with no provider, Ask quotes, follows up, reads time words and refuses", async () => {
  const page = await openAsk(retrace, "panel.html");
  await audit(page, "ask empty");
  const first = await ended(await ask(page, "How often should a sourdough starter be fed?"));
  const quote = first.locator("blockquote");
  assert.deepEqual(await quote.allTextContents(), [`${STARTER.text} [1]`]);
  const opened = await openedBy(retrace, () => quote.getByRole("link").click());
  assert.ok(opened.startsWith(STARTER.url), opened);
  assert.match(await quote.getByRole("link").getAttribute("href"), /#:~:text=Feed/);

  const followUp = await ended(await ask(page, "What does it need?"));
  assert.equal((await sourceTitles(followUp))[0], STARTER.title);
  const misdated = await ended(await ask(page, "What did I read about sourdough last week?"));
  await misdated.getByText("Nothing from that time matches").waitFor();
  assert.equal((await sourceTitles(misdated))[0], STARTER.title);
  await audit(page, "ask local");

  const offTopic = await retrace.request("ask", { question: "Who painted the Mona Lisa?" });
  assert.deepEqual([offTopic.refused, offTopic.sources], [true, []]);
  await button(page, "Clear").click();
  await button(page.locator("dialog"), "Clear").click();
  await page.getByText("Ask your history").waitFor();
  assert.deepEqual(mocks.take(), []);
});

test("with no provider, searching deeper shows no depths and makes no request", async () => {
  const page = await retrace.open("popup.html");
  await search(page, "baking bread");
  await button(page, "Search deeper").click();
  await page.getByText("Read closely").waitFor();
  assert.equal(await page.getByLabel("Depth").count(), 0);
  assert.deepEqual(mocks.take(), []);
});

test("an answer streams in, outlives the popup, and shows exactly what was sent", async () => {
  await turnOn("openai");
  const reply = pausesAfter("Up to 60 centimetres a day [1].");
  mocks.script(reply, says("Sea otters do [1]."));
  const popup = await openAsk(retrace, "popup.html");
  await (await ask(popup, ABOUT_KELP)).getByText("Up to 60 centimetres").waitFor();
  await popup.close();

  const page = await openAsk(retrace, "popup.html");
  await button(page, "Stop").waitFor();
  reply.finish(" That is **fast**.");
  const answer = await ended(page.locator(".exchange"));
  const prose = await answer.locator(".prose").textContent();
  assert.equal(prose, "Up to 60 centimetres a day [1]. That is fast.");
  await audit(page, "ask with a model");

  const [{ messages }, ...others] = mocks.take();
  assert.deepEqual([messages.length, others], [2, []]);
  const { title, url, text } = KELP;
  assert.deepEqual(recordsIn(messages[1])[0], { id: 1, title, url, passages: [text] });
  assert.ok(messages[1].endsWith(`</items>\n\nQuestion: ${ABOUT_KELP}`));
  assert.doesNotMatch(messages[1], /diary|secret cove/);
  await button(page, "What was sent").click();
  await becomes(() => page.locator(".sent pre").allTextContents(), messages);
  await audit(page, "what was sent");
  await page.keyboard.press("Escape");

  await ended(await ask(page, "What protects it?"));
  const followUp = mocks.take()[0].messages;
  assert.deepEqual(followUp.slice(1, 3), [
    ABOUT_KELP,
    "Up to 60 centimetres a day. That is **fast**.",
  ]);
  assert.ok(urlsIn(followUp[3]).includes(OTTERS.url));
  await ended(await ask(page, "Who painted the Mona Lisa?"));
  assert.deepEqual(mocks.take(), []);
});

test("markup, images and outside links in a reply stay text", async () => {
  await turnOn("gemini");
  const outside = "https://outside.example";
  mocks.script(
    says(
      `Fast [1]. <img src="${outside}/a.png"> ![b](${outside}/b.png) [c](${outside}/c) ` +
        "[d](javascript:alert(1)) [7]",
    ),
  );
  const page = await openAsk(retrace, "panel.html");
  const prose = (await ended(await ask(page, ABOUT_KELP))).locator(".prose");
  assert.equal(await prose.textContent(), `Fast [1]. <img src="${outside}/a.png"> b c d [7]`);
  assert.deepEqual(await prose.locator("a, img").allTextContents(), ["[1]"]);
  assert.ok(!retrace.sites.requests.some(({ url }) => url.startsWith(outside)));
});

test("stopping closes the connection, and a failure still shows the quotes", async () => {
  await turnOn("anthropic");
  const reply = pausesAfter("It grows");
  mocks.script(reply, fails(402, { type: "billing_error" }));
  const page = await openAsk(retrace, "panel.html");
  const stopped = await ask(page, ABOUT_KELP);
  await stopped.getByText("It grows").waitFor();
  await button(page, "Stop").click();
  await stopped.getByText("Stopped").waitFor();
  await until(() => reply.closed);

  const failed = await ended(await ask(page, ABOUT_KELP));
  await failed.getByText("quota or credit is used up").waitFor();
  assert.match(await failed.locator("blockquote").first().textContent(), /60 centimetres/);
  await audit(page, "ask failed");
});

test("deep search sends titles, addresses and times, and shows picks above the hits", async () => {
  await turnOn("openai");
  const picks = [
    { id: 99, reason: "Not a candidate" },
    { id: 1, reason: "A starter is a yeast culture" },
  ];
  const keywords = says('Here:\n```json\n{"keywords": ["rye", "kelp", "Rye"]}\n```');
  mocks.script(keywords, says(JSON.stringify({ picks })));
  const question = "looking after a yeast culture";
  const page = await retrace.open("popup.html");
  await search(page, question);
  await button(page, "Search deeper").click();
  const deep = page.locator(".deep-search");
  await becomes(() => sourceTitles(deep), [STARTER.title]);
  await deep.getByText(picks[1].reason).waitFor();
  await row(page, STARTER.title).waitFor();
  await audit(page, "deep search");

  const [expanding, picking] = mocks.take().map(({ messages }) => messages);
  assert.match(expanding[0], /up to 20 single keywords/);
  assert.deepEqual(expanding.slice(1), [question]);
  const candidates = recordsIn(picking[1]);
  const sendable = [KELP, OTTERS, STARTER, VISIT].map(({ url }) => url);
  assert.deepEqual(urlsIn(picking[1]).sort(), sendable.sort());
  for (const one of candidates)
    assert.deepEqual(Object.keys(one), ["id", "title", "url", "visited"]);
  await button(page, "All 4 candidates").click();
  await becomes(
    () => sourceTitles(page.locator("dialog")),
    candidates.map(({ title }) => title),
  );
  await audit(page, "candidates");
  await page.keyboard.press("Escape");

  mocks.script(says("yeast, I suppose"), says('{"picks": [{"id": 1, "rea', "length"));
  await page.getByLabel("Depth").selectOption("Sheerlock · 100");
  await deep.getByText("the first candidates, unranked").waitFor();
  await deep.getByText("your own words were used").waitFor();
  assert.equal(
    await deep.locator(".keywords p").textContent(),
    "looking · yeast · culture · after",
  );
  assert.equal((await sourceTitles(deep))[0], STARTER.title);
  assert.match(mocks.take()[0].messages[0], /up to 100 single/);
  await audit(page, "deep search fallbacks");
  const log = await openAsk(retrace, "panel.html");
  await log.getByText(picks[1].reason).waitFor();
});

test("a spent quota in deep search is not blamed on the model", async () => {
  await turnOn("openai");
  mocks.script(fails(429, { type: "insufficient_quota" }));
  await retrace.request("deepSearch", { question: "kelp forests" });
  const last = (await openAsk(retrace, "panel.html")).locator(".exchange-outcome", {
    hasText: "quota or credit is used up",
  });
  await last.getByText("went on without the model").waitFor();
  assert.doesNotMatch(await last.innerText(), /no usable/);
});

test("deep search falls back on segmented words in a script without spaces", async () => {
  await turnOn("compatible");
  mocks.script();
  const { outcome } = await retrace.request("deepSearch", { question: "海洋里的森林" });
  assert.deepEqual([outcome.ownKeywords, outcome.keywords], [true, ["海洋", "森林"]]);
});

test("a sitting is summarised on the device or as prose, then downloaded or kept", async () => {
  await turnOn("openai");
  const page = await retrace.open("panel.html");
  await button(page, "Summarise").click();
  const summary = page.locator(".summary");
  const links = () => summary.getByRole("link").allTextContents();
  await becomes(links, [KELP.title, OTTERS.title, PRIVATE.title, VISIT.title]);
  await page.getByLabel("What to summarise").selectOption({ index: 1 });
  await becomes(links, [KELP.title, OTTERS.title, PRIVATE.title]);
  assert.deepEqual(await summary.getByRole("heading").allTextContents(), ["Kelp"]);
  await audit(page, "summary");
  assert.deepEqual(mocks.take(), []);

  mocks.script(says("You read about otters [1] and kelp [2]."));
  await button(page, "Write as prose").click();
  await becomes(links, ["[1]", "[2]", OTTERS.title, KELP.title]);
  assert.deepEqual(
    recordsIn(mocks.take()[0].messages[1]),
    [OTTERS, KELP].map(({ title, url, text }, at) => ({
      id: at + 1,
      title,
      url,
      passages: [text],
    })),
  );
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download").click(),
  ]);
  const file = readFileSync(await download.path(), "utf8");
  assert.ok(file.includes(`\n2. [${KELP.title}](<${KELP.url}>)`), file);
  await audit(page, "summary as prose");
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (copied) => Object.assign(globalThis, { copied });
  });
  await button(page, "Copy").click();
  await becomes(() => page.evaluate(() => globalThis.copied), file);
  await button(page, "Save as note").click();
  const newest = async () => (await retrace.request("search", { query: "is:locus" })).hits[0];
  const { url } = await until(newest);
  assert.ok(file.endsWith((await retrace.request("get", { url })).text));
  await retrace.request("forget", { url });
});

test("forgetting an item takes it out of an open chat and the record of what was sent", async () => {
  await turnOn("openai");
  mocks.script(says("They eat urchins [1]."));
  const page = await openAsk(retrace, "panel.html");
  const answer = await ended(await ask(page, "How do sea otters protect kelp?"));
  await retrace.request("forget", { url: OTTERS.url });
  await answer.getByText("an item you have forgotten").waitFor();
  await button(page, "What was sent").click();
  await page.locator(".sent").getByText(KELP.text).waitFor();
  assert.doesNotMatch(await page.locator("body").textContent(), /urchins|keepers/);
});
