// What the providers need from the browser: storage for keys, which go to the engine and are never
// part of a reply, and word boundaries for deep search.

import type { ProviderKeys } from "../../generated/protocol.ts";
import { RequestError } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { adoptStored, engine } from "../engine.ts";
import { route } from "../router.ts";
import { configure } from "../settings.ts";

declare module "../../shared/messages.ts" {
  interface BrowserApi {
    /** `server` is any address on the origin that the key is for. */
    saveKey: { fields: { server: string; key: string }; reply: undefined };
    removeKey: { fields: { server: string }; reply: undefined };
    syncKeys: { fields: { sync: boolean }; reply: undefined };
  }
}

type Area = "local" | "sync";

/** What an HTTP header can carry. */
const USABLE_KEY = /^[!-~]{1,2000}$/;

async function keysIn(area: Area): Promise<ProviderKeys> {
  return (await chrome.storage[area].get<{ keys?: ProviderKeys }>("keys")).keys ?? {};
}

function store(area: Area, keys: ProviderKeys): Promise<void> {
  const storage = chrome.storage[area];
  return Object.keys(keys).length > 0 ? storage.set({ keys }) : storage.remove("keys");
}

async function changeKeys(change: () => Promise<void>): Promise<undefined> {
  await navigator.locks.request("retrace:keys", change);
  await adoptStored();
}

function originOf(server: string): string {
  const origin = URL.parse(server)?.origin;
  if (origin?.startsWith("http")) return origin;
  throw new RequestError("bad_request", "server: expected an http or https address");
}

/** Far more than the engine accepts, so an oversized question is refused there without delay. */
const SEGMENTED_CHARS = 10_000;

route("deepSearch", {
  from: ["page"],
  handle(fields) {
    const question = String(fields.question).slice(0, SEGMENTED_CHARS);
    const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(question)];
    const words = segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
    return engine("deepSearch", { ...fields, words });
  },
});

route("saveKey", {
  from: ["page"],
  handle: ({ server, key }) =>
    changeKeys(async () => {
      const pasted = typeof key === "string" ? key.trim() : "";
      if (!USABLE_KEY.test(pasted)) {
        throw new RequestError(
          "bad_request",
          "key: expected up to 2,000 plain letters, digits and signs, with no spaces",
        );
      }
      const area = (await readSettings()).assist.syncKeys ? "sync" : "local";
      await store(area, { ...(await keysIn(area)), [originOf(server)]: pasted });
    }),
});

route("removeKey", {
  from: ["page"],
  handle: ({ server }) =>
    changeKeys(async () => {
      for (const area of ["local", "sync"] as const) {
        const { [originOf(server)]: _removed, ...others } = await keysIn(area);
        await store(area, others);
      }
    }),
});

route("syncKeys", {
  from: ["page"],
  handle: ({ sync }) =>
    changeKeys(async () => {
      await configure({ assist: { ...(await readSettings()).assist, syncKeys: sync } });
      const keys = { ...(await keysIn("sync")), ...(await keysIn("local")) };
      await store(sync ? "sync" : "local", keys);
      await store(sync ? "local" : "sync", {});
    }),
});
