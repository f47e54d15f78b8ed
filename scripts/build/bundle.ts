// Bundles the TypeScript and writes the pages, strings and manifest around it.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { SEARCH_ENGINES } from "../../extension/shared/web-search.ts";
import { generatedDir, root } from "../support/paths.ts";
import { EXTENSION_PACKAGES } from "./wasm.ts";

const source = join(root, "extension");
const PAGES = ["popup", "panel", "overlay", "app", "note", "beside"];
const BACKGROUND: Record<string, string> = {
  "service-worker": "background/service-worker.ts",
  host: "engine/host.ts",
  "engine-worker": "engine/engine-worker.ts",
  "encoder-worker": "engine/encoder/worker.ts",
};
const CONTENT_SCRIPTS = ["page", "chat", "responses", "overlay", "beside", "captions"];

const common: BuildOptions = {
  absWorkingDir: source,
  bundle: true,
  target: "es2023",
  minifySyntax: true,
  minifyWhitespace: true,
  logLevel: "warning",
};

function page(name: string, outdir: string): string {
  const styles = existsSync(join(outdir, `${name}.css`))
    ? `<link rel="stylesheet" href="${name}.css">`
    : "";
  return `<!doctype html>
<html lang="en" data-surface="${name}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Retrace</title>
<link rel="icon" href="icons/32.png">${styles}
<script type="module" src="${name}.js"></script>
</head>
<body><div id="root"></div></body>
</html>
`;
}

/** Each folder keeps its strings beside its code; `chrome.i18n` wants them in one file. */
function mergedMessages(): Record<string, { message: string }> {
  const merged: Record<string, { message: string }> = {};
  const paths = readdirSync(source, { recursive: true, encoding: "utf8" });
  for (const path of paths.filter((name) => name.endsWith("messages.json"))) {
    const strings: Record<string, string> = JSON.parse(readFileSync(join(source, path), "utf8"));
    for (const [key, message] of Object.entries(strings)) {
      // Chrome compares keys without case.
      if (key.toLowerCase() in merged) throw new Error(`${path} defines ${key} a second time`);
      merged[key.toLowerCase()] = { message };
    }
  }
  return merged;
}

/** Fills in the lists of sites. The protocol, with the chat sites, exists once Rust is compiled. */
async function manifest(): Promise<string> {
  const { CHAT_SITES } = await import("../../extension/generated/protocol.ts");
  const { patternsOf } = await import("../../extension/shared/chat-sites.ts");
  const patterns = patternsOf(CHAT_SITES.filter(({ isOptional }) => !isOptional));
  const lists = new Map([
    ["<chat sites>", patterns],
    ["<search engines>", SEARCH_ENGINES.origins],
  ]);
  const filled = JSON.parse(
    readFileSync(join(root, "manifest.json"), "utf8"),
    (_, value) => (Array.isArray(value) && lists.get(value[0])) || value,
  );
  return `${JSON.stringify(filled, null, 2)}\n`;
}

export async function bundleExtension(outdir: string): Promise<void> {
  const pages = Object.fromEntries(PAGES.map((name) => [name, `ui/${name}/main.tsx`]));
  const scripts = Object.fromEntries(
    CONTENT_SCRIPTS.map((name) => [`content-${name}`, `content/${name}/main.ts`]),
  );
  await Promise.all([
    build({ ...common, outdir, format: "esm", entryPoints: { ...pages, ...BACKGROUND } }),
    build({ ...common, outdir, format: "iife", entryPoints: scripts }),
  ]);
  for (const name of [...PAGES, "host"])
    writeFileSync(join(outdir, `${name}.html`), page(name, outdir));
  for (const { name } of EXTENSION_PACKAGES) {
    cpSync(join(generatedDir, name, `${name}_bg.wasm`), join(outdir, `${name}_bg.wasm`));
  }
  mkdirSync(join(outdir, "_locales/en"), { recursive: true });
  writeFileSync(join(outdir, "_locales/en/messages.json"), JSON.stringify(mergedMessages()));
  cpSync(join(source, "icons"), join(outdir, "icons"), { recursive: true });
  writeFileSync(join(outdir, "manifest.json"), await manifest());
  cpSync(join(root, "LICENSE"), join(outdir, "LICENSE"));
}

export async function bundleIndexModule(outdir: string): Promise<void> {
  const entry = join(root, "crates/index-module/js/index.ts");
  await build({ ...common, outdir, format: "esm", entryPoints: [entry], external: ["node:*"] });
  cpSync(join(generatedDir, "index/index_bg.wasm"), join(outdir, "index_bg.wasm"));
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n');
}
