// Reports what surrounds a page's main text, from which the engine tells a private place. Nothing
// is judged here, and nothing that the user typed is read.

import type { PageSigns } from "../../generated/protocol.ts";
import { framedDocuments } from "./frames.ts";

const MAX_LABEL_CHARS = 60;
/** Menus stand at a page's start and end, so of a long list only this many at each are read. */
const ELEMENTS_AT_EACH_END = 300;
const MAX_SHADOW_ROOTS = 40;
const MAX_DATA_CHARS = 50_000;

const CONTROLS = `a, button, summary, input[type=submit], input[type=button], [onclick],
  [role=button], [role=link], [role=menuitem], [role=tab], [role=treeitem], nav li`;
const HEADINGS = "h1, h2, h3, h4, caption, legend, [role=heading]";
const WRITING_BOXES = `textarea, input[type=text], input:not([type]), [role=textbox],
  [contenteditable]:not([contenteditable=false])`;
const SOFTWARE = `meta[name=application-name], meta[name=generator],
  meta[name=apple-mobile-web-app-title]`;

function ends<T>(all: ArrayLike<T>): T[] {
  const slice = (start: number, end?: number): T[] => Array.prototype.slice.call(all, start, end);
  return all.length <= 2 * ELEMENTS_AT_EACH_END
    ? slice(0)
    : [...slice(0, ELEMENTS_AT_EACH_END), ...slice(-ELEMENTS_AT_EACH_END)];
}

/** The document, and the frames and components that an app may keep its menus in. */
function rootsOf(document: Document): ParentNode[] {
  const roots: ParentNode[] = [document, ...framedDocuments(document)];
  for (const root of roots) {
    for (const { shadowRoot } of ends(root.querySelectorAll("*"))) {
      if (shadowRoot && roots.length <= MAX_SHADOW_ROOTS) roots.push(shadowRoot);
    }
  }
  return roots;
}

function labels(texts: (string | null | undefined)[]): string[] {
  const tidy = texts.map((text) => (text ?? "").replace(/\s+/g, " ").trim().toWellFormed());
  return ends([...new Set(tidy.filter((text) => text && text.length <= MAX_LABEL_CHARS))]);
}

function attributes(element: Element, ...names: string[]): (string | null)[] {
  return names.map((name) => element.getAttribute(name));
}

function textOf(element: Element): string | null {
  if (element.localName === "input") {
    const { type, value } = element as HTMLInputElement;
    return /submit|button/.test(type) ? value : null;
  }
  if (element.matches(WRITING_BOXES) || element.childElementCount > 6) return null;
  return element.textContent?.trim() || (element.querySelector("img")?.alt ?? null);
}

function pathOf(element: Element, { baseURI, location }: Document): string | undefined {
  const url = URL.parse(
    element.getAttribute("href") ?? element.getAttribute("action") ?? "",
    baseURI,
  );
  if (url?.hostname !== location?.hostname) return undefined;
  return url?.pathname.split("/").findLast(Boolean);
}

export function readSigns(document: Document): PageSigns {
  const roots = rootsOf(document);
  const all = (selector: string): Element[] =>
    ends(roots.flatMap((root) => ends(root.querySelectorAll(selector))));
  const data = all('script[type="application/ld+json"]')
    .map((script) => script.textContent)
    .join()
    .slice(0, MAX_DATA_CHARS);
  return {
    controls: labels(
      all(CONTROLS).flatMap((one) => [textOf(one), ...attributes(one, "aria-label", "title")]),
    ),
    paths: labels(all("a[href], form[action]").map((one) => pathOf(one, document))),
    headings: labels(all(HEADINGS).map(textOf)),
    writingBoxes: labels(
      all(WRITING_BOXES).flatMap((box) =>
        attributes(box, "aria-label", "placeholder", "aria-placeholder", "data-placeholder"),
      ),
    ),
    software: labels(all(SOFTWARE).map((meta) => meta.getAttribute("content"))),
    declaredTypes: labels([
      ...all('meta[property="og:type"]').map((meta) => meta.getAttribute("content")),
      ...all("[itemtype]").map((one) => one.getAttribute("itemtype")?.split("/").at(-1)),
      ...[...data.matchAll(/"@type"\s*:\s*\[?\s*"(\w+)"/g)].map(([, type]) => type),
    ]),
    hasLog: all("[role=log]").length > 0,
    hasCode: all("pre code, pre[class], .highlight pre").length > 0,
  };
}
