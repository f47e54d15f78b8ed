// Opens the side panel.

/** Firefox's counterpart of the side panel. */
declare const browser: { sidebarAction: { open(): Promise<void> } };

/** Works only before the first `await` of a user's gesture. */
export function openPanel(windowId: number): Promise<void> {
  return chrome.sidePanel ? chrome.sidePanel.open({ windowId }) : browser.sidebarAction.open();
}
