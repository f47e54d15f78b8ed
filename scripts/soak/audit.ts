// Compares the archive with the ledger, and both indexes with the archive.

import type { FullItem } from "../../extension/generated/protocol.ts";
import type { Retrace } from "../support/retrace.ts";
import { contentOf, MARKERS, markerOf, sentencesOf } from "./content.ts";
import { ABSENT, type Entry, type Findings } from "./ledger.ts";

/** Newest first. A page keeps each earlier version as a copy. */
function versionsHeld({ isChat }: Entry, version: number): number[] {
  return Array.from({ length: isChat ? 1 : version }, (_, back) => version - back);
}

function holds(item: FullItem | null, entry: Entry, version: number): boolean {
  if (!item || version === ABSENT) return !item && version === ABSENT;
  const words = ({ title, text, turns }: ReturnType<typeof contentOf>): string =>
    JSON.stringify([title, text, turns?.map((turn) => turn.text)]);
  const earlier = versionsHeld(entry, version).slice(1);
  return (
    words(item) === words(contentOf(entry, version)) &&
    earlier.every((old) => item.copies?.some(({ text }) => text === contentOf(entry, old).text))
  );
}

/** Settles what was in doubt by what the archive holds. */
export async function auditItems(
  retrace: Retrace,
  entries: Entry[],
  { lost }: Findings,
): Promise<void> {
  for (const entry of entries) {
    const item = await retrace.request("get", { url: entry.url });
    const allowed = [entry.version, entry.inDoubt ?? entry.version];
    const held = allowed.find((version) => holds(item, entry, version));
    if (held === undefined) {
      lost.push(`${entry.url} is not at version ${entry.version}: ${JSON.stringify(item)}`);
    }
    Object.assign(entry, { version: held ?? entry.version, inDoubt: undefined });
  }
}

/** `entries` are all there are, and none is in doubt. */
export async function auditWords(
  retrace: Retrace,
  entries: Entry[],
  { disagreements }: Findings,
): Promise<void> {
  const present = entries.filter(({ version }) => version !== ABSENT);
  const { items } = await retrace.request("status");
  if (items !== present.length) disagreements.push(`${items} items, not ${present.length}`);
  for (const marker of MARKERS) {
    const search = { query: `"${marker}"`, mode: "words", limit: 1000 } as const;
    const found = (await retrace.request("search", search)).hits.map(({ url }) => url);
    const bearers = present.filter((entry) =>
      versionsHeld(entry, entry.version).some((held) => markerOf(entry, held) === marker),
    );
    const wanted = new Set(bearers.map(({ url }) => url));
    for (const url of found) {
      if (!wanted.delete(url)) disagreements.push(`"${marker}" should not find ${url}`);
    }
    for (const url of wanted) disagreements.push(`"${marker}" does not find ${url}`);
  }
}

/** Each item must be on the first page of a search by meaning for its latest text. */
export async function auditMeaning(
  retrace: Retrace,
  entries: Entry[],
  { disagreements }: Findings,
): Promise<void> {
  for (const entry of entries.filter(({ version }) => version !== ABSENT)) {
    const query = sentencesOf(entry, entry.version);
    const { hits } = await retrace.request("search", { query, mode: "meaning" });
    if (!hits.some(({ url, foundBy }) => url === entry.url && foundBy !== "words")) {
      disagreements.push(`Version ${entry.version} of ${entry.url} is not found by meaning`);
    }
  }
}
