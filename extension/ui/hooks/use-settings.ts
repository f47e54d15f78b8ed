// Reads and changes the settings.

import type { Settings } from "../../generated/protocol.ts";
import { request } from "../../shared/messages.ts";
import { readSettings, watchSettings } from "../../shared/settings.ts";
import { Observable, useObservable } from "../kit/observable.ts";

const settings = new Observable<Settings | undefined>(undefined);
let following = false;

/** Undefined only until a page's first read of `chrome.storage`. It never starts the engine. */
export function useSettings(): Settings | undefined {
  if (!following) {
    following = true;
    watchSettings((changed) => settings.set(changed));
    void readSettings().then((read) => settings.set(read));
  }
  return useObservable(settings);
}

export async function configure(changes: Partial<Settings>): Promise<void> {
  settings.set(await request("configure", { settings: changes }));
}
