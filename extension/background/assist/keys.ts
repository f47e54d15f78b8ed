// Stores provider keys, which go to the engine and are never part of a reply. A key is on this
// computer or in the browser account, and nothing done here takes one from another computer.

import type { ProviderKeys, RemoveKey, SaveKey, SyncKeys } from "../../generated/protocol.ts";
import { RequestError } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { adoptStored } from "../engine.ts";
import { configure } from "../settings.ts";

type Area = "local" | "sync";

/** What an HTTP header can carry. */
const USABLE_KEY = /^[!-~]{1,2000}$/;

/** Origins whose key this computer is taking out of the account, until it hears of the change. */
const leaving = new Set<string>();

async function keysIn(area: Area): Promise<ProviderKeys> {
  return (await chrome.storage[area].get<{ keys?: ProviderKeys }>("keys")).keys ?? {};
}

async function add(area: Area, added: ProviderKeys): Promise<void> {
  if (Object.keys(added).length === 0) return;
  await chrome.storage[area].set({ keys: { ...(await keysIn(area)), ...added } });
}

async function remove(area: Area, origins: string[]): Promise<void> {
  const keys = await keysIn(area);
  for (const origin of origins) {
    if (area === "sync" && origin in keys) leaving.add(origin);
    delete keys[origin];
  }
  const storage = chrome.storage[area];
  await (Object.keys(keys).length > 0 ? storage.set({ keys }) : storage.remove("keys"));
}

async function fingerprint(key: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(key));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

/** By origin, the fingerprints of the keys that this computer put in the account. */
async function sharedKeys(): Promise<Record<string, string>> {
  type Stored = { sharedKeys?: Record<string, string> };
  return (await chrome.storage.local.get<Stored>("sharedKeys")).sharedKeys ?? {};
}

/** Moves keys to the account. */
async function share(keys: ProviderKeys): Promise<void> {
  const shared = await sharedKeys();
  for (const [origin, key = ""] of Object.entries(keys)) shared[origin] = await fingerprint(key);
  await chrome.storage.local.set({ sharedKeys: shared });
  await add("sync", keys);
  await remove("local", Object.keys(keys));
}

/** Brings back the keys that this computer put in the account, and leaves the others there. */
async function withdraw(): Promise<void> {
  const [shared, own]: [Record<string, string>, ProviderKeys] = [await sharedKeys(), {}];
  for (const [origin, key = ""] of Object.entries(await keysIn("sync"))) {
    if (shared[origin] === (await fingerprint(key))) own[origin] = key;
  }
  await add("local", { ...own, ...(await keysIn("local")) });
  await remove("sync", Object.keys(own));
  await chrome.storage.local.remove("sharedKeys");
}

async function changeKeys(change: () => Promise<void>): Promise<void> {
  await navigator.locks.request("retrace:keys", change);
  await adoptStored();
}

function originOf(server: string): string {
  const origin = URL.parse(server)?.origin;
  if (origin?.startsWith("http")) return origin;
  throw new RequestError("bad_request", "server: expected an http or https address");
}

export function saveKey({ server, key }: SaveKey): Promise<void> {
  return changeKeys(async () => {
    const pasted = typeof key === "string" ? key.trim() : "";
    if (!USABLE_KEY.test(pasted)) {
      throw new RequestError(
        "bad_request",
        "key: expected up to 2,000 plain letters, digits and signs, with no spaces",
      );
    }
    const keys = { [originOf(server)]: pasted };
    await ((await readSettings()).assist.syncKeys ? share(keys) : add("local", keys));
  });
}

export function removeKey({ server }: RemoveKey): Promise<void> {
  return changeKeys(async () => {
    for (const area of ["local", "sync"] as const) await remove(area, [originOf(server)]);
  });
}

export function syncKeys({ sync }: SyncKeys): Promise<void> {
  return changeKeys(async () => {
    await configure({ assist: { ...(await readSettings()).assist, syncKeys: sync } });
    if (!sync) return withdraw();
    // Where the account has a key already, this computer's own stays here and is the one used.
    const taken = await keysIn("sync");
    const own = Object.entries(await keysIn("local"));
    await share(Object.fromEntries(own.filter(([origin]) => !(origin in taken))));
  });
}

// A key that another computer takes out of the account goes on working here.
chrome.storage.sync.onChanged.addListener(({ keys }) => {
  const [before, after] = [keys?.oldValue ?? {}, keys?.newValue ?? {}] as [
    ProviderKeys,
    ProviderKeys,
  ];
  const taken = Object.entries(before).filter(
    ([origin]) => !(origin in after) && !leaving.delete(origin),
  );
  if (taken.length === 0) return;
  void changeKeys(async () =>
    add("local", { ...Object.fromEntries(taken), ...(await keysIn("local")) }),
  );
});
