// The shape of the source tree: imports go one way, and every file says what it is for.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../scripts/support/paths.ts";
import { circles, rustGraph, scriptGraph } from "./support/import-graph.mjs";
import { filesIn, sources } from "./support/sources.mjs";

const SCRIPT = /\.(tsx?|m?js)$/;
const RUST_TEST = /(^|\/)(tests|testing)(\.rs$|\/)/;

const crates = ["crates", "tools"].flatMap((folder) =>
  readdirSync(join(root, folder)).map((name) => `${folder}/${name}`),
);
const scripts = scriptGraph(sources(["extension", "scripts", "tools", "tests"], SCRIPT));

test("a circle is found through a parent's re-export, a child or a type import", () => {
  const rust = (files) => circles(rustGraph(Object.entries(files)));
  const lib = { "lib.rs": "pub use a::{Apple as Fruit};", "a.rs": "use crate::b::{self, Bean};" };
  assert.deepEqual(rust({ ...lib, "b/mod.rs": "", "b/c.rs": "use crate::Fruit;" }), ["a b"]);
  assert.deepEqual(rust({ ...lib, "b.rs": "fn eat() { super::a::peel() }" }), ["a b"]);
  assert.deepEqual(rust({ ...lib, "b/mod.rs": "use c::C;", "b/c.rs": "use super::Bean;" }), []);
  const typed = (other) => `import type { T } from "./${other}";`;
  assert.deepEqual(
    circles(
      scriptGraph([
        ["a", typed("b")],
        ["b", typed("a")],
      ]),
    ),
    ["a b"],
  );
});

for (const crate of crates) {
  test(`no circle of imports in ${crate}`, () => {
    const files = filesIn(`${crate}/src`, /\.rs$/).filter(([path]) => !RUST_TEST.test(path));
    assert.deepEqual(circles(rustGraph(files)), []);
  });
}

test("no circle of imports between scripts", () => {
  assert.deepEqual(circles(scripts), []);
});

for (const layer of ["ui", "content", "shared"]) {
  test(`extension/${layer} imports only from itself, shared and generated`, () => {
    const allowed = new RegExp(`^extension/(${layer}|shared|generated)/`);
    const strays = [...scripts]
      .filter(([path]) => path.startsWith(`extension/${layer}/`))
      .flatMap(([path, targets]) =>
        [...targets].filter((to) => !allowed.test(to)).map((to) => `${path} imports ${to}`),
      );
    assert.deepEqual(strays, []);
  });
}

test("every source file starts with a comment", () => {
  const all = sources(
    ["crates", "extension", "scripts", "tests", "tools"],
    /\.(rs|tsx?|m?js|css)$/,
  );
  const bare = all.filter(([, text]) => !/^\/[/*]/.test(text)).map(([path]) => path);
  assert.deepEqual(bare, []);
});
