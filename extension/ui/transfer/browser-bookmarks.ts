// Imports the browser's own bookmarks, by listing them in a file for the engine.

import type { BookmarksFile, BrowserBookmark } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { startImport } from "./imports.ts";

type Node = chrome.bookmarks.BookmarkTreeNode;

const BOOKMARKS: chrome.permissions.Permissions = { permissions: ["bookmarks"] };
/** The root, and the browser's own folders in it, say nothing about a link. */
const OWN_LEVELS = 2;

function listed(node: Node, path: string[]): BrowserBookmark[] {
  const { url, title, dateAdded, children = [] } = node;
  if (!url) return children.flatMap((child) => listed(child, [...path, title]));
  const folders = path.slice(OWN_LEVELS).map((name) => name.toWellFormed());
  return [{ url, title: title.toWellFormed(), added: dateAdded ?? null, folders }];
}

/** Must be called straight from a click. The permission is held only while they are read. */
export async function importBrowserBookmarks(): Promise<void> {
  if (!(await chrome.permissions.request(BOOKMARKS))) throw new Error(t("importBookmarksRefused"));
  const roots = await chrome.bookmarks
    .getTree()
    .finally(() => chrome.permissions.remove(BOOKMARKS));
  const list: BookmarksFile = { retraceBookmarks: roots.flatMap((root) => listed(root, [])) };
  if (list.retraceBookmarks.length === 0) throw new Error(t("importBookmarksNone"));
  await startImport([new File([JSON.stringify(list)], t("importBookmarksName"))]);
}
