// What `npm start` does on a machine with no display.

import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SAMPLE_CHAT, SAMPLE_PAGES } from "../../scripts/start/samples.ts";
import { tour } from "../../scripts/start/tour.ts";
import { screenshotDir } from "../../scripts/support/paths.ts";

test("the tour finds each sample first by its description, and saves screenshots", async (t) => {
  const screenshot = join(screenshotDir, "tour-popup-light.png");
  rmSync(screenshot, { force: true });
  const log = t.mock.method(console, "log", () => {});
  await tour();
  const printed = log.mock.calls.map((call) => call.arguments[0]).join("\n");
  for (const { description, title } of [...SAMPLE_PAGES, SAMPLE_CHAT]) {
    assert.ok(printed.includes(`"${description}"\n    1. ${title} (`), printed);
  }
  assert.ok(existsSync(screenshot));
});
