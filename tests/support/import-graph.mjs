// Reads who imports whom from source text, and finds the circles. A graph maps a name to a set of names.

import { posix } from "node:path";

/** Each group of names that can all reach one another, sorted. */
export function circles(graph) {
  const reach = new Map();
  for (const [name, direct] of graph) {
    const reached = new Set(direct);
    // A set's iterator also visits what is added on the way.
    for (const next of reached) for (const further of graph.get(next) ?? []) reached.add(further);
    reach.set(name, reached);
  }
  const groups = [...reach].map(([name, reached]) =>
    [...reached]
      .filter((other) => reach.get(other)?.has(name))
      .sort()
      .join(" "),
  );
  return [...new Set(groups)].filter(Boolean).sort();
}

/** The relative imports of each file, those of types included. `sources` maps a path to its text. */
export function scriptGraph(sources) {
  const imported = (path, text) =>
    [...text.matchAll(/\b(?:from |import |import\()"(\.\.?\/[^"]+)"/g)].map(([, target]) =>
      posix.join(posix.dirname(path), target),
    );
  return new Map([...sources].map(([path, text]) => [path, new Set(imported(path, text))]));
}

/** `a::{b, c::{self, d as e}}` as `a::b`, `a::c` and `a::c::d as e`. */
function flatten(tree) {
  const inner = /([\w:]+)::\{([^{}]*)\}/;
  let flat = tree;
  while (inner.test(flat)) {
    flat = flat.replace(inner, (_, prefix, list) =>
      flatten(list).map((name) => (name === "self" ? prefix : `${prefix}::${name}`)),
    );
  }
  return flat
    .split(",")
    .map((path) => path.trim())
    .filter(Boolean);
}

/** The paths that a module mentions outside its tests, and the names that its `use` lines bind. */
function readModule(text) {
  const code = text
    .replace(/^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}/gms, "")
    .replace(/(^|\s)\/\/.*/g, "");
  const useLine = /\buse ([\w\s:{},*]+);/g;
  const used = [...code.matchAll(useLine)].flatMap(([, tree]) => flatten(tree));
  const inline = code.replace(useLine, "").match(/\b(?:crate|super)(?:::\w+)+/g) ?? [];
  const pathOf = (entry) => entry.split(" as ")[0].split("::");
  const bound = new Map(used.map((entry) => [entry.split(/::| as /).at(-1), pathOf(entry)]));
  return { paths: [...used, ...inline].map(pathOf), bound };
}

/**
 * Which sibling modules use each other, at every level. What a module's children use counts as its
 * own, and a name that a parent passes on is followed to the module that defines it.
 * `sources` maps each path under one crate's `src` to its text.
 */
export function rustGraph(sources) {
  const nameOf = (path) => `crate/${path}`.replace(/(\/mod|(?<=^crate)\/(lib|main))?\.rs$/, "");
  const modules = new Map([...sources].map(([path, text]) => [nameOf(path), readModule(text)]));

  function definedIn(module, [name, ...rest]) {
    if (name === "crate") return definedIn("crate", rest);
    if (name === "super") return definedIn(posix.dirname(module), rest);
    if (name === "self") return definedIn(module, rest);
    if (modules.has(`${module}/${name}`)) return definedIn(`${module}/${name}`, rest);
    const passedOn = modules.get(module)?.bound.get(name);
    const isForeign = !passedOn || passedOn[0] === name;
    return isForeign ? module : definedIn(module, [...passedOn, ...rest]);
  }

  const graph = new Map();
  for (const [module, { paths }] of modules) {
    for (const path of paths) {
      const [from, to] = [module.split("/"), definedIn(module, path).split("/")];
      const depth = from.findIndex((name, level) => name !== to[level]);
      if (depth === -1 || depth === to.length) continue;
      const [user, used] = [from, to].map((names) => names.slice(1, depth + 1).join("::"));
      graph.set(user, (graph.get(user) ?? new Set()).add(used));
    }
  }
  return graph;
}
