// The context menu's entries for selected text: "Search Retrace for this" and "Save as note".

import { t } from "../../shared/i18n.ts";
import { SAVE_SELECTION } from "../../shared/selected-text.ts";
import { onStart } from "../start.ts";
import { searchAddress } from "./addresses.ts";
import { saveSelection } from "./save-selection.ts";

const SEARCH_SELECTION = "search-selection";
const TITLES = { [SEARCH_SELECTION]: "menuSearchSelection", [SAVE_SELECTION]: "noteSave" };
/** A few paragraphs: more describes nothing better, and the engine refuses very long queries. */
const MAX_SELECTION_CHARS = 1_000;

void onStart(() => {
  for (const [id, title] of Object.entries(TITLES)) {
    chrome.contextMenus.create(
      { id, title: t(title), contexts: ["selection"] },
      // The item outlives a restart of the browser.
      () => void chrome.runtime.lastError,
    );
  }
});

chrome.contextMenus.onClicked.addListener((click, tab) => {
  const { menuItemId, selectionText = "" } = click;
  if (menuItemId === SAVE_SELECTION) void saveSelection(tab, click);
  if (menuItemId !== SEARCH_SELECTION) return;
  const query = selectionText.replace(/\s+/g, " ").trim().slice(0, MAX_SELECTION_CHARS);
  void chrome.tabs.create({ url: searchAddress(query) });
});
