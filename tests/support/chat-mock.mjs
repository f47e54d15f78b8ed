// Serves a live imitation of a chat site, in any layout of the selector table, under a strict CSP.

import { readFileSync } from "node:fs";

export const STRICT_CSP = { "content-security-policy": "default-src 'none'; script-src 'self'" };

const CHATGPT = { origin: "https://chatgpt.com", path: "/c/", fresh: "/", suffix: " - ChatGPT" };
const CLAUDE = { origin: "https://claude.ai", path: "/chat/", fresh: "/new", suffix: " - Claude" };

export const LAYOUTS = {
  chatgpt: CHATGPT,
  chatgptSignedOut: { ...CHATGPT, path: "/uc/" },
  chatgptPrevious: CHATGPT,
  claude: CLAUDE,
  claudePrevious: CLAUDE,
  gemini: {
    origin: "https://gemini.google.com",
    path: "/app/",
    fresh: "/app",
    suffix: " - Google Gemini",
  },
};

const pageScript = ["chat-mock-markup.js", "chat-mock-page.js"]
  .map((name) =>
    readFileSync(new URL(name, import.meta.url), "utf8").replace(/^(export |import .*)/gm, ""),
  )
  .join("\n");

export function chatUrl(layout, id) {
  return LAYOUTS[layout].origin + LAYOUTS[layout].path + id;
}

/** `count` alternating turns, each naming its number. */
export function numberedTurns(count) {
  return Array.from({ length: count }, (_, n) => `${n % 2 ? "Answer" : "Question"} ${n + 1}`);
}

/**
 * Serves one chat, or with no `id` the new-chat page, and returns its address. `turns` alternate
 * from a prompt, as HTML. With `mounted`, only that many are in the page at a time.
 * Whatever matches a pattern of `renames` gets another name, and `path` replaces the usual one.
 * In the page, `mock` has the methods of `MockChat` in chat-mock-page.js.
 */
export function serveChat(sites, options) {
  const { layout, id, title = "A chat", turns = [], mounted, renames = [], path } = options;
  const site = LAYOUTS[layout];
  const url = site.origin + (path ?? (id ? site.path + id : site.fresh));
  const setup = JSON.stringify({ layout, site, mounted, renames, chat: { id, title, turns } });
  sites.serve(`${site.origin}/mock.js`, pageScript, { "content-type": "text/javascript" });
  const html = `<!doctype html><title></title>
    <nav><a href="/elsewhere">Sidebar entry</a></nav>
    <script type="application/json" id="setup">${setup.replaceAll("<", "\\u003c")}</script>
    <script type="module" src="/mock.js"></script>`;
  sites.serve(url, html, STRICT_CSP);
  return url;
}
