// What a video's page declares for search engines. It has the whole description, folded or not.

export interface Declared {
  element: Element;
  title: string;
  channel: string;
  description: string;
  published: string;
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function entriesOf(script: Element): Record<string, unknown>[] {
  try {
    return [JSON.parse(script.textContent)].flat().filter((it) => it && typeof it === "object");
  } catch {
    // The app empties the script between videos.
    return [];
  }
}

/** `isOwn` is asked of the addresses that an entry gives, since it may be the last video's. */
export function declared(isOwn: (address: string) => boolean): Declared | undefined {
  const found: Declared[] = [];
  for (const element of document.querySelectorAll('script[type="application/ld+json"]')) {
    for (const entry of entriesOf(element)) {
      const addresses = [entry["@id"], entry.url, entry.embedUrl].map(textOf);
      if (entry["@type"] !== "VideoObject" || !addresses.some(isOwn)) continue;
      const author = entry.author as { name?: unknown } | undefined;
      found.push({
        element,
        title: textOf(entry.name),
        channel: textOf(author) || textOf(author?.name),
        description: textOf(entry.description),
        published: textOf(entry.uploadDate),
      });
    }
  }
  // Another entry for the same video holds only its first comment.
  return found.find(({ description, channel }) => description || channel);
}
