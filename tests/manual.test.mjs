// Every link within the manual, and every mention of one of its pages in the code, leads somewhere.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../scripts/support/paths.ts";
import { sources } from "./support/sources.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");

const anchorsOf = (path) =>
  [...read(path).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("each link leads to a file, and to a heading in it", () => {
  const atTheTop = ["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map((path) => [
    path,
    read(path),
  ]);
  const broken = [...atTheTop, ...sources(["docs"], /\.md$/)].flatMap(([page, text]) =>
    [...text.matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, file, anchor]) => {
        const path = file ? join(dirname(page), file) : page;
        return !existsSync(join(root, path)) || (anchor && !anchorsOf(path).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test("each page that the code names exists", () => {
  const code = sources(["crates", "extension", "scripts", "tests", "tools"], /\.(rs|tsx?|mjs)$/);
  const broken = code.flatMap(([path, text]) =>
    (text.match(/(?<![\w/])docs\/[\w/-]+\.md/g) ?? [])
      .filter((page) => !existsSync(join(root, page)))
      .map((page) => `${path}: ${page}`),
  );
  assert.deepEqual(broken, []);
});
