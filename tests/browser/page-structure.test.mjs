// A page's headings, lists, tables, code and secondary text, from capture to the reader and back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { launch, until } from "../support/browser.mjs";
import { browsing, captured } from "../support/capture.mjs";
import { audit } from "../support/library.mjs";
import { download } from "../support/transfer.mjs";

const retrace = await launch();
const { configure, visit } = browsing(retrace);
await retrace.onboard({ pages: true });
await configure({ embeddingPaused: true });

const url = "https://structure.test/kiln";
const CODE = "def ramp():\n    heat()\n\n\nramp()\n\ncool()";
retrace.sites.serve(
  url,
  `<!doctype html><title>Kiln manual</title><main>
  <h1>Firing</h1>
  <p>A schedule is a list of ramps, and the controller follows them one after the other.</p>
  <ol start="3"><li>Load<ul><li>Tall pots first</li><li>Lids apart</li></ul></li><li><p>Close</p><p>Bolt it too.</p></li></ol>
  <pre>${CODE}</pre>
  <blockquote><p>Never open a hot kiln.</p></blockquote>
  <h3>Settings</h3><div style="height: 4000px"></div>
  <table><tr><th></th><th>Type</th><th>Meaning</th></tr>
  <tr><td rowspan="2"><p>hold</p></td><td><p>int | str</p></td><td><p>Minutes of soaking</p></td></tr>
  <tr><td>None</td><td id="cell">Skips the quench entirely</td></tr></table></main>
  <aside><p>Our kilns are built by hand in a shed at Stromness, and sent out by sea.</p></aside>`,
);

async function hitFor(t, query) {
  await visit(t, url);
  await captured(retrace, url);
  return (await retrace.request("search", { query, mode: "words" })).hits[0];
}

test("the reader shows the structure, and folds the secondary text", async (t) => {
  const { id } = await hitFor(t, "schedule");
  const tab = await visit(t, `app.html#item/${id}`);
  const texts = (selector) => tab.locator(`.prose ${selector}`).allTextContents();
  await tab.locator(".prose").waitFor();
  assert.deepEqual([await texts("h2"), await texts("h3")], [["Firing"], ["Settings"]]);
  assert.deepEqual(await texts('ol[start="3"] > li > p'), ["Load", "Close", "Bolt it too."]);
  assert.deepEqual(await texts("ol ul > li"), ["Tall pots first", "Lids apart"]);
  assert.deepEqual(await texts("pre"), [CODE]);
  assert.deepEqual(await texts("blockquote"), ["Never open a hot kiln."]);
  assert.deepEqual(await texts("th"), ["", "Type", "Meaning"]);
  assert.deepEqual(await texts("td"), [
    ...["hold", "int | str", "Minutes of soaking"],
    ...["", "None", "Skips the quench entirely"],
  ]);
  assert.equal(await tab.getByText("Stromness").isVisible(), false);
  await tab.getByText("Also on the page").click();
  await tab.getByText("Stromness").waitFor();
  await audit(tab, "reader with structure");
});

test("a hit in secondary text unfolds it", async (t) => {
  const { id, passage, excerpt } = await hitFor(t, "stromness");
  assert.match(excerpt, /^Our kilns/);
  const [at, to] = passage.span;
  const tab = await visit(t, `app.html#item/${id}?q=stromness&at=${at}&to=${to}`);
  await tab.locator("details [data-passage] mark").waitFor();
});

test("a hit in a table's row opens the page at its cell", async (t) => {
  const page = await visit(t, (await hitFor(t, "quench")).openUrl);
  const isInView = () => {
    const { top } = document.getElementById("cell").getBoundingClientRect();
    return top > 0 && top < innerHeight;
  };
  await until(() => page.evaluate(isInView), "the cell to come into view");
});

test("the Markdown export has the structure, and then the secondary text", async (t) => {
  await hitFor(t, "schedule");
  const tab = await visit(t, "app.html#settings/backup");
  const button = (name) => tab.getByRole("button", { name, exact: true });
  await button("Export…").click();
  const [page] = Object.values(unzipSync((await download(tab, button("Export"))).bytes));
  const [main, secondary] = strFromU8(page).split("\n## Also on the page\n");
  assert.ok(main.includes(`\`\`\`\n${CODE}\n\`\`\``) && !main.includes("Stromness"), main);
  assert.match(secondary, /^\nOur kilns .* Stromness/);
});

test("a locus made from the page has its structure, and not its secondary text", async (t) => {
  const locus = await retrace.request("crystallise", { id: (await hitFor(t, "schedule")).id });
  const { text } = await retrace.request("get", { url: locus.url });
  for (const part of [
    "# Firing\n",
    "3. Load\n",
    "   - Lids apart\n4. Close",
    `\`\`\`\n${CODE}\n\`\`\``,
  ])
    assert.ok(text.includes(part), `${part} in ${text}`);
  assert.match(text, /\n\| hold \| int \\\| str \| Minutes of soaking \|\n/);
  assert.doesNotMatch(text, /Stromness/);
});
