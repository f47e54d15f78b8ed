// A few rounds of `npm run soak`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { contentOf } from "../../scripts/soak/content.ts";
import { Soak } from "../../scripts/soak/rounds.ts";
import { launch } from "../support/browser.mjs";

const retrace = await launch({ args: Soak.BROWSER_ARGS });
const soak = await Soak.start(retrace, 1);

test("killing the browser, the engine and the service worker under load loses nothing", async () => {
  for (let round = 0; round < 3; round++) await soak.round();
  await soak.auditEverything();
  assert.equal(Object.keys(soak.kills).length, 3);
  assert.ok(soak.ledger.acknowledged > 0);
  assert.deepEqual(soak.findings, { lost: [], disagreements: [], errors: [] });
});

test("the audit notices an item that is gone, one that is out of date, and a stray version", async () => {
  const [gone, stale, ahead] = [0, 1, 2].map(() => soak.ledger.create("https://one.test", false));
  const at = (entry, version) => ({ url: entry.url, ...contentOf(entry, version) });
  await retrace.request("add", { items: [at(stale, 1), at(ahead, 2)] });
  await soak.ledger.write(ahead, 1, async () => true);
  await soak.ledger.write(gone, 1, async () => true);
  await soak.ledger.write(stale, 2, async () => true);
  await soak.auditLatest();

  const { lost, disagreements } = soak.findings;
  for (const { url } of [gone, stale]) {
    assert.ok(lost.some((finding) => finding.startsWith(url)));
    assert.ok(disagreements.some((finding) => finding.endsWith(`does not find ${url}`)));
  }
  assert.ok(disagreements.some((finding) => finding.endsWith(`should not find ${ahead.url}`)));
  assert.ok(
    disagreements.some((finding) => finding.endsWith(`${gone.url} is not found by meaning`)),
  );
});
