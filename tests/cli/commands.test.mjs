// The command-line program, as a person or a script uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeProgramArchive } from "../../scripts/package/program.ts";
import { until } from "../../scripts/support/until.ts";
import { backup, Home, PAGES } from "../support/program.mjs";
import { claudeCode, codex, cursor, geminiCli, zstd } from "../support/transcripts.mjs";

const home = new Home();
await home.json("import", home.file("pages.json", backup(PAGES)));

test("it finds by meaning, lists, reads and gives context", async () => {
  assert.equal((await home.titles("repairing", "a", "bicycle", "puncture"))[0], "tyres");
  assert.equal((await home.titles("getting bread yeast going", "--mode=thorough"))[0], "sourdough");
  const { stdout } = await home.run("search", "otters", "-n1");
  assert.match(stdout, /^otters \(2025-06-17\)\n {2}https:\/\/a.test\/otters\n {2}Sea otters hold/);
  const newest = (await home.json("recent", "-n2")).hits.map(({ title }) => title);
  assert.deepEqual(newest, ["otters", "tyres"]);
  assert.match((await home.run("read", "https://a.test/tyres?utm_source=x")).stdout, /inner tube/);
  const { markdown } = await home.json("context", "otters", "--max-chars=300");
  assert.ok(markdown.includes("hold hands") && markdown.length <= 300);
  const { items, pending, isComplete } = await home.json("status");
  assert.deepEqual([items, pending, isComplete], [3, 0, true]);
  assert.match((await home.run("completions", "zsh")).stdout, /--agents/);
});

test("it searches another language by meaning", async () => {
  const other = new Home();
  const pages = [
    ["Brot", "Den Sauerteig füttert man jeden Tag mit Mehl und Wasser, bis er sich verdoppelt."],
    ["Rad", "Den Reifen von der Felge hebeln, das Loch im Schlauch suchen und es dann flicken."],
  ];
  await other.json("import", other.file("pages.json", backup(pages)));
  assert.equal((await other.titles("自行车爆胎怎么修", "--mode=meaning"))[0], "Rad");
});

test("each kind of failure has its exit code, and a bad file stops no other", async () => {
  const other = new Home();
  const status = async (...args) => (await other.run(...args)).status;
  assert.deepEqual((await other.json("search", "otters")).hits, []);
  assert.equal(await status("search", "otters"), 1);
  assert.equal(await status("read", "https://a.test/none"), 1);
  assert.equal(await status("search", "a", "--limit=0"), 2);
  assert.equal(await status("search", "a".repeat(5_000)), 2);

  const cut = other.file("cut.json", JSON.stringify(backup(PAGES)).slice(0, -40));
  const files = ["missing.json", cut, other.file("a.txt", "Hello"), other.file("b", backup(PAGES))];
  const { stdout, stderr, status: code } = await other.run("import", ...files);
  assert.deepEqual([code, stdout], [3, "Added: 3. Files that failed: 3.\n"]);
  assert.match(stderr, /missing.json: .*\n.*cut.json: The file is cut off.*\n.*a.txt: This is not/);

  other.file("archive/archive.sqlite", "Not a database, though long enough to be one.".repeat(99));
  assert.equal(await status("status"), 4);
});

test("a folder gives what can be imported, and its account files stay closed", async () => {
  const other = new Home();
  other.file("export/deep/one.jsonl", codex("c-1", "Thread the loom").replaceAll("\n", "\r"));
  other.file("export/user.json", backup(PAGES));
  other.file("export/notes.txt", "Hello");
  other.file("export/history.jsonl", '{"text":"a"}\n{"text":"b"}\n');
  const { added, otherFiles } = await other.json("import", "export");
  assert.deepEqual([added, otherFiles], [1, 3]);
});

test("--agents finds each agent's sessions, and reads again only what has changed", async () => {
  const other = new Home();
  const uuid = "0a1b2c3d-0000-4000-8000-000000000001";
  const session = ".claude/projects/-src/s-1.jsonl";
  other.file(session, claudeCode("s-1", "Why does the glaze crack?", "Looking."));
  const gone = other.file(".codex/archived_sessions/rollout-1.jsonl.zst", zstd(codex("c", "Loom")));
  other.file(".gemini/tmp/ab/chats/session-1.jsonl", geminiCli("g-1", "Bees"));
  other.file(`.cursor/projects/src/agent-transcripts/${uuid}/${uuid}.jsonl`, cursor("Lathe"));
  other.file(`.cursor/projects/src/agent-transcripts/${uuid}/subagents/a.jsonl`, cursor("Search"));
  other.file(".codex/auth.json", backup(PAGES));
  assert.equal((await other.run("import", "--agents")).stdout, "Added: 4.\n");

  other.file(session, claudeCode("s-1", "Why does the glaze crack?", ["Looking.", "It cools."]));
  rmSync(gone);
  const { files, updated, unchangedFiles } = await other.json("import", "--agents");
  assert.deepEqual([files, updated, unchangedFiles], [1, 1, 2]);
  assert.equal((await other.json("status")).items, 4);
  const { stdout } = await other.run("search", "cools", "--mode=words");
  assert.match(stdout, /It cools.\n {2}cd '\/src\/my kiln' && claude --resume s-1\n$/);
});

test("stored text puts no escape code in a terminal, and JSON loses none of it", async () => {
  const other = new Home();
  const text = "Newt \x1b]52;c;aGk=\x07 \x9b2J \r\b\u202e\u{e0041} end";
  const name = `\x1b[2J.jsonl`;
  const outputs = [await other.run("import", other.file(name, `${codex("c", text)}{\x1b\n`))];
  for (const args of [
    ["search", "newt"],
    ["recent"],
    ["read", "retrace:codex/c"],
    ["context", "newt"],
  ]) {
    outputs.push(await other.run(...args), await other.run(...args, "--json"));
  }
  for (const { stdout, stderr } of outputs) {
    assert.match(stdout + stderr, /Newt|was skipped/);
    assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /[\p{Cc}\p{Cf}]/u);
  }
  assert.equal((await other.json("read", "retrace:codex/c")).turns[0].text, text);
});

test("only the user can read the data", { skip: process.platform === "win32" }, () => {
  const names = ["", ...readdirSync(home.data, { recursive: true })];
  assert.ok(names.length > 5);
  const isOpen = (name) => statSync(join(home.data, name)).mode & 0o077;
  assert.deepEqual(names.filter(isOpen), []);
});

test("searches go on beside imports, and what a killed one left is finished", async () => {
  const other = new Home();
  const many = (from, length) =>
    backup(Array.from({ length }, (_, at) => [`n${from + at}`, PAGES[at % 3][1].repeat(8)]));
  const files = [many(0, 400), many(400, 5), many(405, 5)].map((it, at) => other.file(`${at}`, it));
  const first = other.start("import", files[0]);
  const closed = once(first, "close");
  await until(async () => (await other.json("status")).items === 400, "the items to be stored");
  assert.equal((await other.titles("otters", "--mode=words", "-n1000")).length, 133);
  assert.equal(first.exitCode, null, "the search waited for the import");
  first.kill("SIGKILL");
  await closed;

  const imports = files.slice(1).map((path) => other.json("import", path));
  await Promise.all([...imports, other.titles("otters"), other.titles("flour")]);
  const { items, pending, damaged } = await other.json("status");
  assert.deepEqual([items, pending, damaged], [410, 0, 0]);
});

test("the packaged program works alone, anywhere, and has its licences", async () => {
  const other = new Home();
  execFileSync("tar", ["-xf", writeProgramArchive(other.path), "--strip-components=1"], {
    cwd: other.path,
  });
  other.program = join(other.path, "retrace");
  await other.json("import", other.file("pages.json", backup(PAGES)));
  assert.equal((await other.titles("bicycle puncture", "--mode=meaning"))[0], "tyres");
  const licences = readFileSync(join(other.path, "THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of ["rmcp", "rusqlite", "ruzstd", "clap"]) assert.match(licences, RegExp(name));
});
