// Runs set-up once each time that the extension starts.
//
// No event tells of every start: none fires when the extension is switched on again, and Chromium
// can drop one while it registers the service worker anew. But each start empties session storage.

async function claimStart(): Promise<boolean> {
  const { started } = await chrome.storage.session.get("started");
  if (!started) await chrome.storage.session.set({ started: true });
  return !started;
}

const isStart = claimStart();

// Without a listener, the browser would not wake this worker as it opens.
chrome.runtime.onStartup.addListener(() => {});

export async function onStart(setUp: () => unknown): Promise<void> {
  if (await isStart) await setUp();
}
