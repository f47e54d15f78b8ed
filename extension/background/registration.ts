// Registers a content script for future tabs, moves it, or takes it away.

type Script = chrome.scripting.RegisteredContentScript;

function sitesOf({ matches = [], excludeMatches = [] }: Script): string {
  return [...matches, ...excludeMatches].sort().join();
}

/** Says whether it was registered before. */
export async function setRegistered(script: Script, wanted: boolean): Promise<boolean> {
  const { scripting } = chrome;
  const ids = [script.id];
  const [before] = await scripting.getRegisteredContentScripts({ ids });
  if (!before) {
    if (wanted) await scripting.registerContentScripts([script]);
  } else if (!wanted) {
    await scripting.unregisterContentScripts({ ids });
  } else if (sitesOf(before) !== sitesOf(script)) {
    await scripting.updateContentScripts([script]);
  }
  return before !== undefined;
}
