// The locked npm packages install quietly on the oldest Node.js that the README names.

import assert from "node:assert/strict";
import { test } from "node:test";
import semver from "semver";
import lock from "../package-lock.json" with { type: "json" };

const OLDEST_NODE = "20.19.0";

test("no locked package makes npm warn on Node.js 20", () => {
  const warnedOf = Object.entries(lock.packages)
    .filter(
      ([, { engines, deprecated }]) =>
        deprecated || !semver.satisfies(OLDEST_NODE, engines?.node ?? "*"),
    )
    .map(([path]) => path);
  assert.deepEqual(warnedOf, []);
});
