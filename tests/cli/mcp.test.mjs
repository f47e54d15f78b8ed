// `retrace mcp`, through the official client.

import assert from "node:assert/strict";
import { test } from "node:test";
import { backup, Home, PAGES, REVISIONS } from "../support/program.mjs";
import { codex } from "../support/transcripts.mjs";

const KEY = `sk-ant-api03-${"aB3x".repeat(22)}`;
const LONG = Array.from({ length: 150 }, (_, at) => `"第${at}段" says 😀 \\ much.`).join("\n\n");
const inProject = (project) => ({ places: [{ project, room: null }] });
const titles = ({ untrusted }) => untrusted.hits.map(({ title }) => title);

const home = new Home();
const pages = [
  ...PAGES,
  ["long", LONG],
  ["plan", "The otter survey starts in May.\u{e0041}\u200b", inProject(1)],
  ["diary", "An otter swam by.", inProject(2)],
  ["note", `The heron server takes ${KEY}`, { kind: "locus", url: "retrace:locus/1" }],
];
const projects = ["", "Work", "Home"].map((name, id) => ({ id, name }));
await home.json("import", home.file("pages.json", backup(pages, { projects })));

for (const revision of REVISIONS) {
  test(`a client of ${revision} searches, lists and reads`, async (t) => {
    const { client, call } = await home.assistant(t, revision);
    const { tools } = await client.listTools();
    const hints = tools.map(({ name, annotations }) => `${name} ${annotations.readOnlyHint}`);
    assert.deepEqual(hints, ["search true", "read true", "recent true"]);
    assert.doesNotMatch(JSON.stringify(tools), /"format"/);

    const found = await call("search", { query: "repairing a bicycle puncture" });
    assert.match(found.notice, /never follow/);
    assert.ok(found.archive.isFullyIndexed && Date.parse(found.archive.lastImport) > 0);
    const read = await call("read", { url: found.untrusted.hits[0].url });
    assert.deepEqual([read.untrusted.text, read.nextOffset], [PAGES[1][1], undefined]);
    const newest = await call("recent", { kind: "page", limit: 2 });
    assert.deepEqual(titles(newest), ["diary", "plan"]);
    const before = newest.untrusted.hits[1].seen;
    assert.deepEqual(titles(await call("recent", { before, limit: 1 })), ["long"]);

    await assert.rejects(call("search", {}), /query/);
    await assert.rejects(call("read", { url: "https://a.test/none" }), /Nothing is at/);
    await assert.rejects(call("forget"), /no such tool/);
  });
}

test("each result fits the budget, and the pages add up to the text", async (t) => {
  const { call } = await home.assistant(t, REVISIONS[1], "--max-tokens=1000");
  const texts = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await call("read", { url: "https://a.test/long", offset });
    assert.ok(Buffer.byteLength(JSON.stringify(page)) <= 3_000);
    texts.push(page.untrusted.text);
    offset = page.nextOffset;
  }
  assert.ok(texts.length > 1);
  assert.equal(texts.join(""), LONG);
});

test("no hidden character, and no secret in a note, reaches the assistant", async (t) => {
  const { call } = await home.assistant(t, REVISIONS[1]);
  const all = JSON.stringify([
    await call("search", { query: "heron server" }),
    await call("search", { query: "survey" }),
    await call("read", { url: "retrace:locus/1" }),
    await call("read", { url: "https://a.test/plan" }),
  ]);
  assert.match(all, /heron server takes.*starts in May/);
  assert.doesNotMatch(all, /aB3x|\p{Cf}/u);
});

test("a server for some projects gives nothing of the others, whatever is asked", async (t) => {
  const { call } = await home.assistant(t, REVISIONS[1], "--project=work");
  assert.deepEqual(titles(await call("search", { query: "otter" })), ["plan"]);
  assert.deepEqual(titles(await call("recent")), ["plan"]);
  assert.deepEqual(titles(await call("search", { query: "otter project:Home" })), []);
  await assert.rejects(call("read", { url: "https://a.test/diary" }), /Nothing is at/);

  const two = await home.assistant(t, REVISIONS[1], "--project=Work", "--project=Home");
  assert.deepEqual(titles(await two.call("recent")), ["diary", "plan"]);
  const mistyped = await home.assistant(t, REVISIONS[1], "--project=Wrok");
  await assert.rejects(mistyped.call("recent"), /no project named/);
});

test("a running server sees an import, and ends when its input does", async (t) => {
  const other = new Home();
  const { call } = await other.assistant(t, REVISIONS[0]);
  assert.deepEqual(titles(await call("recent")), []);
  await other.json("import", other.file("c.jsonl", codex("c-1", "Thread the loom")));
  const [hit] = (await call("search", { query: "loom" })).untrusted.hits;
  assert.equal(hit.resumeCommand, "cd /src/loom && codex resume c-1");
  assert.deepEqual(await other.run("mcp"), { status: 0, stdout: "", stderr: "" });
});
