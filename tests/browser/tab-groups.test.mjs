// Naming a reopened sitting's group of tabs, behind the browser's real prompt.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Desktop, hasDesktop } from "../../scripts/support/desktop.ts";
import { PROMPT_DEBUGGER } from "../../scripts/support/prompt-buttons.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { becomes } from "../support/library.mjs";
import { HULLS, ROLL } from "../support/sittings.mjs";

const skip = !hasDesktop() && "needs Linux with Xvfb and xdotool";

test("the group takes the sitting's topic once that is allowed", { skip }, async (t) => {
  const desktop = await Desktop.start();
  const retrace = await Retrace.launch({ desktop: desktop.env, args: [PROMPT_DEBUGGER] });
  t.after(() => retrace.close().finally(() => desktop.stop()));
  await retrace.onboard();
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  await retrace.request("add", { items: [HULLS, ROLL] });
  const tab = await retrace.open("app.html");
  assert.equal(await tab.evaluate(() => typeof chrome.tabGroups), "undefined");
  await tab.getByText("Reopen all").click();
  await desktop.answerPrompt(retrace.profile, "Allow");
  const names = async () => (await chrome.tabGroups?.query({}))?.map(({ title }) => title);
  await becomes(() => tab.evaluate(names), ["Kayak"]);
});
