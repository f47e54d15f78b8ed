// The extractors that are compared. Each runs once in a fresh page, cold, as a content script does.

import { build } from "esbuild";
import { root } from "../../../scripts/support/paths.ts";

export interface Extraction {
  text: string;
  /** What is kept beside the main text, and can be searched. */
  secondary?: string;
  totalMs: number;
  longestTaskMs: number;
}

/** The rivals give HTML, in which words of neighbouring blocks must not run together. */
function rival(imports: string, html: string): string {
  return `${imports}
    const start = performance.now();
    const html = ${html} ?? "";
    const totalMs = performance.now() - start;
    const { body } = new DOMParser().parseFromString(html, "text/html");
    for (const block of body.querySelectorAll("p, div, li, dt, dd, th, td, br, pre, h1, h2, h3, h4, h5, h6"))
      block.after(" ");
    globalThis.result = { text: body.textContent, totalMs, longestTaskMs: totalMs };`;
}

const SOURCES: Record<string, string> = {
  Retrace: `
    import { extract } from "./extension/content/page/extract.ts";
    import { runSlice } from "./extension/content/page/slices.ts";
    const work = extract(document), slices = [];
    let step;
    do {
      const start = performance.now();
      step = runSlice(work);
      slices.push(performance.now() - start);
    } while (!step.done);
    globalThis.result = {
      text: step.value.main.join("\\n\\n"),
      secondary: step.value.secondary.join("\\n\\n"),
      totalMs: slices.reduce((sum, ms) => sum + ms),
      longestTaskMs: Math.max(...slices),
    };`,
  Readability: rival(
    'import { Readability } from "@mozilla/readability";',
    "new Readability(document.cloneNode(true)).parse()?.content",
  ),
  // Last, because it is given the page itself.
  defuddle: rival(
    'import Defuddle from "defuddle";',
    "new Defuddle(document, { useAsync: false }).parse().content",
  ),
};

/** Each one's name, and a script that results in an `Extraction`. */
export function extractors(): Promise<[string, string][]> {
  const bundled = async ([name, contents]: [string, string]): Promise<[string, string]> => {
    const stdin = { contents, resolveDir: root };
    const { outputFiles } = await build({ stdin, bundle: true, write: false });
    return [name, `${outputFiles[0]?.text}; result`];
  };
  return Promise.all(Object.entries(SOURCES).map(bundled));
}
