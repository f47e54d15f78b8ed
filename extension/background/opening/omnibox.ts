// The address bar's keyword: hits as suggestions, and the full search on Enter.

import type { Hit, Span } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { codedError } from "../../shared/messages.ts";
import { forPeople } from "../../shared/refusals.ts";
import { engine } from "../engine.ts";
import { searchAddress } from "./addresses.ts";
import { type OpenTab, openHit } from "./open-hit.ts";

const SUGGESTIONS = 6;

/** Chrome reads a description as XML; Firefox shows it as it is. */
const readsXml = location.protocol === "chrome-extension:";

function plain(text: string): string {
  const printable = text.toWellFormed().replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
  return readsXml ? printable.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`) : printable;
}

function styled(style: "match" | "dim" | "url", text: string): string {
  return readsXml ? `<${style}>${plain(text)}</${style}>` : plain(text);
}

function marked(text: string, marks: Span[]): string {
  const parts = marks.map(([start, end], index) => {
    const before = text.slice(marks[index - 1]?.[1] ?? 0, start);
    return plain(before) + styled("match", text.slice(start, end));
  });
  return parts.join("") + plain(text.slice(marks.at(-1)?.[1] ?? 0));
}

function describe({ title, titleMarks, site, excerpt }: Hit): string {
  const parts = [marked(title, titleMarks), site && styled("url", site)];
  return [...parts, excerpt && styled("dim", excerpt.replace("\n", " "))]
    .filter(Boolean)
    .join(" · ");
}

async function find(query: string): Promise<Hit[]> {
  return (await engine("search", { query, limit: SUGGESTIONS, searchBox: "omnibox" })).hits;
}

function setFirstLine(text: string): void {
  void chrome.omnibox.setDefaultSuggestion({ description: plain(text) });
}

chrome.omnibox.onInputChanged.addListener(async (query, suggest) => {
  setFirstLine(t("omniboxSearch", query));
  try {
    // Enter reports only the chosen address, perhaps to a service worker that has since restarted.
    const [hits] = await Promise.all([find(query), chrome.storage.session.set({ omnibox: query })]);
    suggest(hits.map((hit) => ({ content: hit.url, description: describe(hit) })));
  } catch (error) {
    const { code, message } = forPeople(codedError(error));
    if (code !== "cancelled") setFirstLine(t("omniboxFailed", message));
  }
});

chrome.omnibox.onInputEntered.addListener(async (entered, disposition) => {
  const openTab: OpenTab = (url) =>
    disposition === "currentTab"
      ? chrome.tabs.update({ url })
      : chrome.tabs.create({ url, active: disposition === "newForegroundTab" });
  const { omnibox: query = "" } = await chrome.storage.session.get<{ omnibox?: string }>("omnibox");
  // If the search fails, the search page says why.
  const suggested = URL.canParse(entered) ? await find(query).catch(() => []) : [];
  const hit = suggested.find(({ url }) => url === entered);
  await (hit ? openHit(hit, query, { openTab }) : openTab(searchAddress(entered)));
});
