// A page's own link to the engine, for a request that carries files or whose reply carries bytes.

import type { Api } from "../generated/protocol.ts";
import type { EngineReply } from "./engine-channels.ts";
import { EngineLink } from "./engine-link.ts";
import { codedError, RequestError, request } from "./messages.ts";
import { forPeople } from "./refusals.ts";

let link: EngineLink | undefined;

/** Only the service worker starts or replaces the engine, as it does for any request. */
async function throughServiceWorker(): Promise<void> {
  // An archive that cannot open has no status, and can still be backed up.
  await request("status", {}).catch(() => {});
}

export async function callEngine<T extends keyof Api>(
  type: T,
  fields: Api[T]["fields"],
  { files }: { files?: File[] } = {},
): Promise<EngineReply<Api[T]["reply"]>> {
  link ??= new EngineLink({ start: throughServiceWorker, end: throughServiceWorker });
  if (!link.isConnected) await throughServiceWorker();
  const reply = await link.post({ ...fields, type }, files).catch((error: unknown) => {
    const { code, message } = forPeople(codedError(error));
    throw new RequestError(code, message);
  });
  return reply as EngineReply<Api[T]["reply"]>;
}
