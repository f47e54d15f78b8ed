// What happens as time passes. The tests move the engine's clock instead of waiting.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ABOUT_KELP, ask, ended, KELP, launchWithArchive, openAsk } from "../support/assist.mjs";
import { ORIGINS } from "../support/assist-providers.mjs";
import { until } from "../support/browser.mjs";
import { becomes, search } from "../support/library.mjs";
import { BREAD } from "../support/library-samples.mjs";

const MINUTE = 60_000;
const DAY = 86_400_000;
const { retrace, mocks, set, turnOn } = await launchWithArchive();
await retrace.grantHosts(ORIGINS);
const isRunning = () => retrace.control.evaluate(() => chrome.offscreen.hasDocument());
const best = async (query, mode) => (await retrace.request("search", { query, mode })).hits[0].url;
const advance = (ms) =>
  retrace.inEngine(`{ const { now } = Date; Date.now = () => now() + ${ms}; }`);

test("the engine is released after a long idle, and the next search starts it", async () => {
  await retrace.settled();
  // Upkeep may still have a step to do, which counts as activity.
  await until(async () => {
    await advance(11 * MINUTE);
    await retrace.control.waitForTimeout(2_000);
    return !(await isRunning());
  }, "the engine to stop");
  assert.equal(await best(KELP.title, "words"), KELP.url);
});

test("what waits to be embedded survives the engine stopping", async () => {
  const pause = (embeddingPaused) =>
    retrace.request("configure", { settings: { embeddingPaused } });
  await pause(true);
  await retrace.request("add", { items: [BREAD] });
  await retrace.stopEngine();
  await becomes(async () => (await retrace.request("status")).unembedded, 1);
  await pause(false);
  await retrace.settled();
  assert.equal(await best("microbes in dough are slow in a chilly room", "meaning"), BREAD.url);
});

test("opening a surface deletes the Ask messages that are older than the setting", async () => {
  const log = () => retrace.request("chatLog", { project: 0 });
  await set({ keepLog: "week" });
  // Only backwards: a jump forwards would end the engine as idle, and its clock with it.
  await advance(-8 * DAY);
  const panel = await openAsk(retrace, "panel.html");
  await ended(await ask(panel, ABOUT_KELP));
  await panel.close();
  await retrace.stopEngine();
  // An expired message is not listed, so only turning the clock back shows whether it is stored.
  assert.deepEqual(await log(), []);
  await advance(-8 * DAY);
  assert.equal((await log()).length, 1);
  await retrace.stopEngine();
  const popup = await retrace.open("popup.html");
  await search(popup, "kelp");
  await popup.locator(".row mark").first().waitFor();
  await advance(-8 * DAY);
  assert.deepEqual(await log(), []);
});

test("a provider that stays silent times out, and the local answer is still given", async () => {
  await turnOn("openai");
  await retrace.inEngine(`{
    const wait = setTimeout;
    globalThis.setTimeout = (work, ms) => wait(work, ms === ${MINUTE} ? 1_000 : ms);
  }`);
  mocks.script(() => {});
  const { answer, problem } = await retrace.request("ask", { question: ABOUT_KELP });
  assert.match(problem.message, /took too long/);
  assert.match(answer, /60 centimetres/);
});
