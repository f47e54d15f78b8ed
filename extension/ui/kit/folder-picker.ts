// Lets the user pick a folder, in such a way that access to it can be made to last.
//
// Chromium offers "Allow on every visit" only for a permission that began with a stored handle. One
// that began in the picker lives as long as any handle to the folder, and the service worker's go
// only when it stops. So the picker opens in a frame, and removing that ends its handle at once.

import { type Folder, READ_WRITE } from "../../shared/folders.ts";

declare global {
  interface Window {
    /** Firefox has none, and Brave hides it. */
    showDirectoryPicker?(access: typeof READ_WRITE): Promise<Folder>;
  }
}

let frame: HTMLIFrameElement | undefined;

/** Call it ahead of the click, which counts only for the frames that are there already. */
export function preparePicker(): void {
  if (frame || !window.showDirectoryPicker) return;
  frame = Object.assign(document.createElement("iframe"), { hidden: true });
  document.body.append(frame);
}

/** Must be called straight from a click. Once the folder is stored, call `releasePicker`. */
export async function showPicker(): Promise<Folder | undefined> {
  const picking = window.showDirectoryPicker?.call(frame?.contentWindow, READ_WRITE);
  return picking?.catch((error: DOMException) => {
    if (error.name !== "AbortError") throw new Error(error.message);
    return undefined;
  });
}

export function releasePicker(): void {
  frame?.remove();
  frame = undefined;
  preparePicker();
}
