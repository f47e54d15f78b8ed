// The licences of everything that is compiled or bundled into a package, from the packages' own files.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pdfLibrary } from "../build/pdf.ts";
import { WASM_TARGET } from "../build/toolchain.ts";
import { EXTENSION_PACKAGES } from "../build/wasm.ts";
import { root } from "../support/paths.ts";
import { output } from "../support/run.ts";

interface Dependency {
  name: string;
  version: string;
  /** An SPDX expression. */
  license: string | null;
  folder: string;
}

interface CargoMetadata {
  packages: (Dependency & { id: string; source: string | null; manifest_path: string })[];
  resolve: {
    nodes: { id: string; deps: { pkg: string; dep_kinds: { kind: string | null }[] }[] }[];
  };
}

function crates(shipped: string[], target: string): Dependency[] {
  const { packages, resolve }: CargoMetadata = JSON.parse(
    output("cargo", ["metadata", "--format-version=1", `--filter-platform=${target}`]),
  );
  const reached = new Set(
    packages.filter(({ name }) => shipped.includes(name)).map(({ id }) => id),
  );
  // A set's iterator also visits what is added on the way.
  for (const id of reached) {
    for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
      const neitherDevNorBuild = dep_kinds.some(({ kind }) => kind === null);
      if (neitherDevNorBuild) reached.add(pkg);
    }
  }
  return packages
    .filter(({ id, source }) => reached.has(id) && source !== null)
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

function npmPackages(): Dependency[] {
  const described = (folder: string): Dependency & { dependencies?: object } => ({
    ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
    folder,
  });
  const reached = new Set(Object.keys(described(root).dependencies ?? {}));
  const found: Dependency[] = [described(pdfLibrary())];
  for (const name of reached) {
    const dependency = described(join(root, "node_modules", name));
    for (const further of Object.keys(dependency.dependencies ?? {})) reached.add(further);
    found.push(dependency);
  }
  return found;
}

function licenceTexts({ name, license, folder }: Dependency): string[] {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice|unlicense)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), "utf8").trim());
  if (texts.length > 0) return texts;
  if (!license) throw new Error(`${name} states no licence, so it cannot be shipped`);
  return [`Published under ${license}, with no licence file. See https://spdx.org/licenses/.`];
}

/** Each distinct text once, under the names of the packages that carry it. */
function licencesOf(dependencies: Dependency[]): string {
  const carriers = new Map<string, string[]>();
  for (const dependency of dependencies) {
    const { name, version, license } = dependency;
    for (const text of licenceTexts(dependency)) {
      carriers.set(text, [...(carriers.get(text) ?? []), `${name} ${version} (${license})`]);
    }
  }
  const sections = [...carriers].map(([text, names]) => `${names.join("\n")}\n\n${text}\n`);
  const opening =
    "Retrace includes the software below. It also holds parts of Rust's standard library\n(MIT OR Apache-2.0). The models' licence is in models/.\n";
  const dates =
    "The names of times and time zones are from the Unicode CLDR, under the Unicode-3.0 licence\nabove, and from the IANA time zone database, which is in the public domain.\n";
  return [opening, ...sections, dates].join(`\n${"=".repeat(80)}\n\n`);
}

export function thirdPartyLicences(): string {
  const shipped = EXTENSION_PACKAGES.map(({ crate }) => crate);
  return licencesOf([...npmPackages(), ...crates(shipped, WASM_TARGET)]);
}

/** SQLite, which one of these holds, is in the public domain. */
export function programLicences(): string {
  return licencesOf(crates(["retrace-cli"], output("rustc", ["--print", "host-tuple"]).trim()));
}
