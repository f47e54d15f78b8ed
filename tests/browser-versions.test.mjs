// The oldest browsers that the packages admit have what the extension relies on.

import assert from "node:assert/strict";
import { test } from "node:test";
import manifest from "../manifest.json" with { type: "json" };
import { firefoxManifest } from "../scripts/package/manifests.ts";

/** The first versions with each feature, as MDN's compatibility data gives them. */
const NEEDS = {
  "the Navigation API, which tells a page's views apart": { chrome: 102, firefox: 147 },
  "closing storage.local to content scripts, which Firefox cannot": { chrome: 140, firefox: 0 },
};

for (const [feature, { chrome, firefox }] of Object.entries(NEEDS)) {
  test(`no admitted browser is too old for ${feature}`, () => {
    const { gecko } = firefoxManifest(manifest).browser_specific_settings;
    assert.ok(Number.parseInt(manifest.minimum_chrome_version, 10) >= chrome);
    assert.ok(Number.parseInt(gecko.strict_min_version, 10) >= firefox);
  });
}
