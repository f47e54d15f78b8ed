// The pages that extraction is scored on, by kind.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { root } from "../../../scripts/support/paths.ts";
import { rustDocPages } from "../../bench/rust-docs.ts";

/** Its main text is given, or is that of the elements that a selector names. */
export interface LabelledPage {
  id: string;
  url: string;
  html: string | Buffer;
  truth: { text: string } | { selector: string };
}

const RUST_PAGES = 12;
/** Smaller pages are redirects and stubs, and larger ones only take longer. */
const RUST_PAGE_CHARS = { min: 12_000, max: 120_000 };

/** In the layout of Scrapinghub's benchmark. */
function articles(folder: string): LabelledPage[] {
  const file = join(folder, "ground-truth.json");
  if (!existsSync(file)) {
    console.log(`No articles are scored: ${file} is missing; see docs/figures.md`);
    return [];
  }
  const truths: Record<string, { url: string; articleBody: string }> = JSON.parse(
    readFileSync(file, "utf8"),
  );
  return Object.entries(truths).map(([id, { url, articleBody }]) => ({
    id: id.slice(0, 8),
    url,
    html: gunzipSync(readFileSync(join(folder, "html", `${id}.html.gz`))),
    truth: { text: articleBody },
  }));
}

/** Evenly spaced among those whose path matches. Their generators put the text in `main`. */
function rustPages(paths: RegExp): LabelledPage[] {
  const all = [...rustDocPages((path) => paths.test(path))].filter(
    ([, html]) =>
      html.length > RUST_PAGE_CHARS.min &&
      html.length < RUST_PAGE_CHARS.max &&
      html.includes("<main"),
  );
  const step = Math.ceil(all.length / RUST_PAGES);
  return all
    .filter((_, at) => at % step === 0)
    .map(([id, html]) => ({
      id,
      url: `https://docs.test/${id}`,
      html,
      truth: { selector: "main" },
    }));
}

function writtenPages(kind: string): LabelledPage[] {
  const folder = join(root, "tools/eval/sets/pages", kind);
  return readdirSync(folder).map((id) => ({
    id,
    url: `https://${kind}.test/${id}`,
    html: readFileSync(join(folder, id)),
    truth: { selector: "[data-main]" },
  }));
}

export function pageSets(articleFolder: string): Record<string, () => LabelledPage[]> {
  return {
    articles: () => articles(articleFolder),
    documentation: () => rustPages(/^(book|cargo|rustc|nomicon)\/(?!.*(edition|print))/),
    reference: () => rustPages(/^std\/(collections|fs|io|net|sync|thread|time)\//),
    forum: () => writtenPages("forum"),
    shop: () => writtenPages("shop"),
  };
}
