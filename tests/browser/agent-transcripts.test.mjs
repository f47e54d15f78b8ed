// Coding agents' transcripts on the Import screen, and in the reader.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { launch, outsideData } from "../support/browser.mjs";
import { claudeCode, codex, zstd } from "../support/transcripts.mjs";
import { everything, file, importFiles } from "../support/transfer.mjs";

const retrace = await launch();
await retrace.onboard();
await retrace.request("configure", { settings: { embeddingPaused: true } });
const page = await retrace.open("app.html#import");

const samples = outsideData("sources");
/** The speakers, what must be kept, and what must not. */
const SAMPLES = {
  "claude-code-2025-09-sidechains": [
    "ua",
    /最新の状態にアップデートしてください.*Let me first analyze the current project structure/,
    /Split complex tasks into independent subtasks|Package.json Analysis Summary|command-args/,
  ],
  "claude-code-2025-12-thinking": [
    "ua",
    /add another hello world console log.*statement at index.ts:21/,
    /The user wants me to add another/,
  ],
  "codex-2026-04-subagents": [
    "ua",
    /one to tell a joke.*opening 47 tabs/,
    /environment_context|subagent_notification|You are Codex|47 tabs.*47 tabs/,
  ],
  "codex-2026-08-record-kinds": ["uaua", /List the files.*Found 2 files/, /rolloutIds/],
  "gemini-cli-2026-04": ["ua", /Say hello and list files.*I listed the files/, /PGID/],
  "cursor-2026-04": [
    "ua",
    /all the HBO shows.*Creating a file listing 1990s HBO shows/,
    /user_query|REDACTED/,
  ],
};

test("each real transcript gives one conversation", { skip: samples.skip }, async () => {
  const paths = Object.keys(SAMPLES).map((name) => join(samples.path, `${name}.jsonl`));
  await importFiles(retrace, page, ...paths);
  const items = await everything(retrace);
  assert.equal(items.length, paths.length);
  for (const [name, [speakers, kept, leftOut]] of Object.entries(SAMPLES)) {
    const item = items.find((it) => kept.test(JSON.stringify(it)));
    assert.equal(item?.turns.map(({ role }) => role[0]).join(""), speakers, name);
    assert.doesNotMatch(JSON.stringify(item), leftOut);
  }
});

test("a grown transcript updates its item, whose reader shows how to resume it", async () => {
  const key = `sk-ant-api03-${"aB3x".repeat(22)}`;
  const asked = `Why does the kiln crack the glaze on the tall pots only? Use ${key}`;
  const rows = await importFiles(
    retrace,
    page,
    file("s-1.jsonl", claudeCode("s-1", asked, "Looking.")),
    file("rollout-1.jsonl.zst", zstd(codex("c-1", "Thread the loom", "Threaded."))),
  );
  assert.match(rows.join(), /Claude Code.*1 added.*Codex.*1 added/s);
  const grown = claudeCode("s-1", asked, ["Looking.", "It cools too fast."], "Thanks");
  assert.match((await importFiles(retrace, page, file("s-1.jsonl", grown)))[0], /1 updated/);

  const item = await retrace.request("get", { url: "retrace:claude-code/s-1" });
  const later = item.turns.slice(1).map(({ text }) => text);
  assert.deepEqual([later, item.copies], [["Looking.\n\nIt cools too fast.", "Thanks"], undefined]);
  assert.ok(!JSON.stringify(item).includes("aB3x"));
  const reader = await retrace.open(`app.html#item/${item.id}`);
  await reader.getByText("cd '/src/my kiln' && claude --resume s-1").waitFor();
  assert.equal(await reader.locator(".item-origin .row-site").innerText(), "Claude Code");
  await retrace.screenshot(reader, "agent-transcript");
});
