// Tells our overlay frame from one that a chat page embedded itself.
//
// The content script hands its frame a secret that the page cannot see. The frame shows it here,
// the content script vouches for it, and the frame is noted in session storage, which outlives
// the service worker and is closed to content scripts.

import { RequestError } from "../../shared/messages.ts";
import { tellTab } from "./chat-tabs.ts";

type Sender = chrome.runtime.MessageSender;

function noteFor({ tab, frameId, documentId }: Sender): string {
  return `overlay:${tab?.id}:${frameId}:${documentId}`;
}

export async function claimOverlay(secret: string, sender: Sender): Promise<null> {
  const tabId = sender.tab?.id;
  if (tabId === undefined || !(await tellTab(tabId, { type: "ownsOverlay", secret }))) {
    throw new RequestError("forbidden", "secret: this frame was not opened by Retrace");
  }
  await chrome.storage.session.set({ [noteFor(sender)]: true });
  return null;
}

export async function overlayIsTrusted(sender: Sender): Promise<boolean> {
  // As a tab of its own the overlay is in plain view, and takes input from the user alone.
  if (sender.frameId === 0) return true;
  const note = noteFor(sender);
  return note in (await chrome.storage.session.get(note));
}
