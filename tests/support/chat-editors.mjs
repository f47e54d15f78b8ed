// New chats whose message boxes are the real editors. Each page's `draft()` is what it would send.

import { join } from "node:path";
import { buildSync } from "esbuild";

export const EDITORS = {
  prosemirror: "https://claude.ai/new",
  quill: "https://gemini.google.com/app",
  lexical: "https://chatgpt.com/",
  textarea: "https://chatgpt.com/",
};

export function serveEditor(sites, name) {
  const entryPoints = [join(import.meta.dirname, `editors/${name}.js`)];
  const [{ text }] = buildSync({ entryPoints, bundle: true, write: false }).outputFiles;
  sites.serve(new URL("/editor.js", EDITORS[name]).href, text, {
    "content-type": "text/javascript",
  });
  const html =
    '<!doctype html><meta charset="utf-8"><script type="module" src="/editor.js"></script>';
  sites.serve(EDITORS[name], html, {
    "permissions-policy": "clipboard-write=()",
    "content-security-policy": "require-trusted-types-for 'script'",
  });
  return EDITORS[name];
}
