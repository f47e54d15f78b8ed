// Zips the built extension for each store, with its licences and privacy policy.

import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { strToU8, type Zippable, zipSync } from "fflate";
import { extensionDir, root } from "../support/paths.ts";
import { thirdPartyLicences } from "./licences.ts";
import { chromeManifest, firefoxManifest, type Manifest } from "./manifests.ts";

/** Larger files are model weights, which the quickest level shrinks by an eighth. */
const LARGE_BYTES = 16e6;
/** One date on every entry, so that the same build gives the same zip. */
const ENTRY_DATE = new Date(2000, 0);
/** The offscreen document, and the PDF reader that runs in it. */
const CHROME_ONLY_FILES = /^(host\.|pdf\/)/;

function builtFiles(): Zippable {
  const files: Zippable = {};
  for (const path of readdirSync(extensionDir, { recursive: true, encoding: "utf8" }).sort()) {
    if (!statSync(join(extensionDir, path)).isFile()) continue;
    const bytes = readFileSync(join(extensionDir, path));
    files[path.replaceAll(sep, "/")] = [bytes, { level: bytes.length > LARGE_BYTES ? 1 : 6 }];
  }
  return files;
}

/** Zips the built extension into `folder`, and gives the paths. Edge and Brave take Chrome's. */
export function writeArchives(folder: string): { chrome: string; firefox: string } {
  const source: Manifest = JSON.parse(readFileSync(join(extensionDir, "manifest.json"), "utf8"));
  const files = {
    ...builtFiles(),
    "PRIVACY.md": readFileSync(join(root, "docs/privacy.md")),
    "THIRD-PARTY-LICENSES.txt": strToU8(thirdPartyLicences()),
  };

  function write(browser: string, manifest: object, leftOut?: RegExp): string {
    const kept = Object.entries(files).filter(([name]) => !leftOut?.test(name));
    const path = join(folder, `retrace-${source.version}-${browser}.zip`);
    const entries = {
      ...Object.fromEntries(kept),
      "manifest.json": strToU8(JSON.stringify(manifest, null, 2)),
    };
    writeFileSync(path, zipSync(entries, { mtime: ENTRY_DATE }));
    return path;
  }

  return {
    chrome: write("chrome", chromeManifest(source)),
    firefox: write("firefox", firefoxManifest(source), CHROME_ONLY_FILES),
  };
}
