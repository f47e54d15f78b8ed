// What `search` and `status` do while the browser's history is still being copied.

import type { ArchiveStatus, Search, SearchResults } from "../../generated/protocol.ts";
import { engine } from "../engine.ts";
import { borrowMatches, copyHistory } from "./copy.ts";

/** Storing the matches can wait for another writer, which a search must not. */
const BORROW_MS = 500;

/** Takes the history's own matches ahead of their turn. */
export async function search(fields: Search): Promise<SearchResults> {
  if (fields.mode !== "words") {
    const borrowed = borrowMatches(fields.query).catch(() => {});
    // A search box asks again when they have been stored.
    if (!fields.searchBox) {
      await Promise.race([borrowed, new Promise((resolve) => setTimeout(resolve, BORROW_MS))]);
    }
  }
  return engine("search", fields);
}

/** Resumes a copy that was cut short. */
export async function status(): Promise<ArchiveStatus> {
  const now = await engine("status", {});
  if (now.historyCopy !== null) void copyHistory();
  return now;
}
