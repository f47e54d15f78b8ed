// The Rust toolchain's HTML documentation: real text that every checkout can get.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { output, run } from "../../scripts/support/run.ts";

/** Each page's path and HTML, in the order of their paths. Source listings are left out. */
export function* rustDocPages(
  wanted: (path: string) => boolean = () => true,
): Generator<[string, string]> {
  const folder = join(output("rustc", ["--print", "sysroot"]).trim(), "share/doc/rust/html");
  if (!existsSync(folder)) run("rustup", ["component", "add", "rust-docs"]);
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    if (!path.endsWith(".html") || path.startsWith("src") || !wanted(path)) continue;
    yield [path, readFileSync(join(folder, path), "utf8")];
  }
}

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"' };

/** The text of a page's main element. A redirect has none. */
export function mainText(html: string): string {
  const start = html.indexOf("<main");
  if (start < 0) return "";
  return html
    .slice(start, html.lastIndexOf("</main>"))
    .replace(/<script.*?<\/script>/gs, "")
    .replace(/<\/?(?:a|span|code|wbr|em|strong)\b[^>]*>/g, "")
    .replace(/<[^>]*>/g, " ")
    .replace(/&#?(\w+);/g, (_, name: string) => ENTITIES[name] ?? " ")
    .replace(/\s+/g, " ")
    .trim();
}
