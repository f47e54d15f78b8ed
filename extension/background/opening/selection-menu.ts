// "Search Retrace for this", on selected text.

import { t } from "../../shared/i18n.ts";
import { searchAddress } from "./addresses.ts";

const MENU_ITEM = "search-selection";
/** A few paragraphs: more describes nothing better, and the engine refuses very long queries. */
const MAX_SELECTION_CHARS = 1_000;

chrome.runtime.onInstalled.addListener(() => {
  chrome.contextMenus.create(
    { id: MENU_ITEM, title: t("menuSearchSelection"), contexts: ["selection"] },
    // The item outlives a browser update, which also counts as an install.
    () => void chrome.runtime.lastError,
  );
});

chrome.contextMenus.onClicked.addListener(({ menuItemId, selectionText = "" }) => {
  if (menuItemId !== MENU_ITEM) return;
  const query = selectionText.replace(/\s+/g, " ").trim().slice(0, MAX_SELECTION_CHARS);
  void chrome.tabs.create({ url: searchAddress(query) });
});
