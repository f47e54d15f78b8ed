// Reaching an item's dated copies from search and in the reader.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";
import { browsing, captured } from "../support/capture.mjs";
import { audit, button, openedBy, row, search } from "../support/library.mjs";
import { chatgpt, file, importFiles } from "../support/transfer.mjs";

const retrace = await launch();
const { configure, get, visit } = browsing(retrace);
await retrace.onboard({ pages: true });
await configure({ embeddingPaused: true });

const article = (bird) =>
  `<title>Bird of the week</title>${Array.from(
    { length: 30 },
    (_, n) => `<p>Sighting ${n} of the ${bird}, noted by the ${bird} watchers at dawn.</p>`,
  ).join("")}<p>The ${bird} nests on the ${bird}ledge.</p>`;

test("a hit in a dated copy says so, and opens that copy at the passage", async (t) => {
  const url = "https://birds.test/weekly";
  for (const bird of ["puffin", "gannet"]) {
    const page = await visit(t, url, article(bird));
    await captured(retrace, url, `${bird}ledge`);
    await page.close();
  }
  const tab = await visit(t, "app.html");
  await search(tab, "puffinledge");
  await row(tab, "Bird of the week").getByText("In a stored copy: Today").waitFor();
  await audit(tab, "hit in a dated copy");
  await tab.keyboard.press("Enter");
  await tab.locator("[data-passage] mark", { hasText: "puffinledge" }).waitFor();
  assert.equal(await button(tab, "Save as note").count(), 0);

  const picker = tab.getByLabel("Which copy to read");
  await picker.scrollIntoViewIfNeeded();
  await audit(tab, "reader on a dated copy");
  await picker.selectOption("Main text");
  await tab.getByText("Another copy holds what this said").waitFor();
  assert.doesNotMatch(await tab.locator(".prose").textContent(), /puffin/);
  assert.equal(await tab.locator("[data-passage]").count(), 0);

  const popup = await visit(t, "popup.html");
  await search(popup, "puffinledge");
  const opened = await openedBy(retrace, () => popup.keyboard.press("Enter"));
  assert.match(opened, /app\.html#item\/\d+\?.*copy=0/);
});

test("the reader shows a chat's other branch", async (t) => {
  const tab = await visit(t, "app.html#import");
  for (const [later, way] of ["ferry", "bridge"].entries()) {
    const chat = chatgpt("trip", "Trip", "How do I reach the island?", `Take the ${way}.`);
    for (const { message } of Object.values(chat.mapping)) message.create_time = 1.7e9 + later;
    await importFiles(retrace, tab, file(`${way}.json`, [chat]));
  }
  const { id, copies } = await get("https://chatgpt.com/c/trip");
  await tab.goto(retrace.url(`app.html#item/${id}`));
  await tab.getByText("Another branch holds turns").waitFor();
  const answer = tab.locator(".turn").getByText(copies[0].turns.at(-1).text);
  assert.equal(await answer.count(), 0);
  await tab.getByLabel("Which copy to read").selectOption({ index: 1 });
  await answer.waitFor();
  await audit(tab, "reader on another branch");
});

test("the reader says when turns from a pause are left out", async (t) => {
  const url = "https://claude.ai/chat/paused";
  const turns = [{ role: "user", text: "Before the pause" }];
  await retrace.request("add", { items: [{ url, title: "Paused", turns, notices: ["withheld"] }] });
  const tab = await visit(t, `app.html#item/${(await get(url)).id}`);
  await tab.getByText(/^Turns from a pause are left out.*Save now/).waitFor();
});
