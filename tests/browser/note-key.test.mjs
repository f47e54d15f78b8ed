// The browser's own key for "Save as note", on a site to which Retrace has no standing access.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Desktop, hasDesktop } from "../../scripts/support/desktop.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { until } from "../support/browser.mjs";

const skip = !hasDesktop() && "needs Xvfb and xdotool";

test("the key grants enough to read the selection, line by line", { skip }, async (t) => {
  const desktop = await Desktop.start();
  const retrace = await Retrace.launch({ desktop: desktop.env });
  t.after(() => retrace.close().finally(() => desktop.stop()));
  await retrace.onboard();
  retrace.sites.serve("https://owls.example/", "<title>Owls</title><p>Owls hunt<br>by ear");
  const page = await retrace.open("https://owls.example/");
  await page.evaluate(() => getSelection().selectAllChildren(document.querySelector("p")));
  const [opened] = await Promise.all([
    retrace.context.waitForEvent("page"),
    desktop.press("^Owls", "alt+shift+h"),
  ]);
  await opened.waitForURL(/note\.html/);
  assert.match(await opened.locator("main").innerText(), /Owls hunt/);
  await opened.getByLabel("Comment").fill("Barn owls, mostly");
  await opened.keyboard.press("Control+Enter");
  const found = async () => (await retrace.request("search", { query: "is:note" })).hits[0];
  const note = await retrace.request("get", { url: (await until(found)).url });
  assert.equal(note.text, "> Owls hunt  \n> by ear\n\nBarn owls, mostly");
  assert.deepEqual(note.source, { url: "https://owls.example/", title: "Owls" });
});
