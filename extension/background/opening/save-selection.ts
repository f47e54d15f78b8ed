// "Save as note" on any page. The comment is typed in a window of ours, which the page cannot reach.

import { MAX_TEXT_CHARS } from "../../generated/protocol.ts";
import { type Handover, handOver, SAVE_SELECTION } from "../../shared/selected-text.ts";

type Tab = chrome.tabs.Tab;
type Click = chrome.contextMenus.OnClickData;

const WINDOW = { width: 440, height: 440 };
/** Chrome can report the key before the page's process has learnt of the access that it grants. */
const READ_AFTER_MS = [0, 50, 300];

/** Runs in each frame. Any but the one in use may still hold a selection from earlier. */
function selectionInUse(): { quote: string; frame: string } {
  const holdsFrame = document.activeElement?.matches("iframe, frame");
  const isInUse = !holdsFrame && (window === top || document.hasFocus());
  return { quote: isInUse ? String(getSelection() ?? "") : "", frame: location.href };
}

/** The menu and the key both grant access to the tab, though not to other sites' frames or a PDF. */
async function readSelection(tabId: number): Promise<{ quote: string; frame: string } | undefined> {
  const target = { tabId, allFrames: true };
  for (const delay of READ_AFTER_MS) {
    await new Promise((resolve) => setTimeout(resolve, delay));
    const frames = await chrome.scripting
      .executeScript({ target, func: selectionInUse, injectImmediately: true })
      .catch(() => undefined);
    if (frames) return frames.find(({ result }) => result?.quote.trim())?.result;
  }
  return undefined;
}

async function selectedIn(tab: Tab, url: string, click?: Click): Promise<Handover> {
  if (tab.incognito) return { obstacle: "incognito" };
  // The menu's own copy of the text has lost its line breaks.
  const read = tab.id === undefined ? undefined : await readSelection(tab.id);
  const quote = read?.quote ?? click?.selectionText ?? "";
  if (quote.trim() === "") return { obstacle: "unreadable" };
  if (quote.length > MAX_TEXT_CHARS) return { obstacle: "tooLong" };
  return { quote, frame: read?.frame ?? click?.frameUrl, source: { url, title: tab.title ?? "" } };
}

export async function saveSelection(tab: Tab | undefined, click?: Click): Promise<void> {
  const url = tab?.url ?? click?.pageUrl;
  // The reader hears the menu and the key itself.
  if (!tab || !url || url.startsWith(chrome.runtime.getURL("app.html#item/"))) return;
  const address = await handOver(await selectedIn(tab, url, click));
  const { left = 0, top = 0, width = 0, height = 0 } = await chrome.windows.getLastFocused();
  await chrome.windows.create({
    url: address,
    type: "popup",
    ...WINDOW,
    left: left + Math.max(0, Math.round((width - WINDOW.width) / 2)),
    top: top + Math.max(0, Math.round((height - WINDOW.height) / 3)),
  });
}

chrome.commands.onCommand.addListener((command, tab) => {
  if (command === SAVE_SELECTION) void saveSelection(tab);
});
