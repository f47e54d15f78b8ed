// Answers `sendMessage`, after deciding who is asking.

import {
  codedError,
  type Envelope,
  type Fields,
  type Reply,
  RequestError,
  type RequestType,
} from "../shared/messages.ts";
import { forward } from "./engine.ts";
import { overlayIsTrusted } from "./overlay/handshake.ts";

type Sender = chrome.runtime.MessageSender;

/** A "stranger" is the overlay's frame before its handshake: any chat page could have embedded it. */
export type Caller = "page" | "overlay" | "stranger" | "content";

export interface Route<T extends RequestType> {
  from: Caller[];
  /** Left out, the engine answers. `fields` is unchecked until the engine has read it. */
  handle?(fields: Fields<T>, sender: Sender): Reply<T> | Promise<Reply<T>>;
}

interface AnyRoute {
  from: Caller[];
  handle?(fields: unknown, sender: Sender): unknown;
}

const routes = new Map<unknown, AnyRoute>();
const DEFAULT_ROUTE: AnyRoute = { from: ["page"] };

export function route<T extends RequestType>(type: T, definition: Route<T>): void {
  if (routes.has(type)) throw new Error(`${type} has two routes`);
  routes.set(type, definition);
}

function callerOf(sender: Sender): Caller {
  if (sender.origin !== location.origin) return "content";
  const framed = Boolean(sender.frameId);
  return framed || sender.url?.startsWith(chrome.runtime.getURL("overlay.html"))
    ? "stranger"
    : "page";
}

async function answer(message: { type?: unknown } | null, sender: Sender): Promise<unknown> {
  const { from, handle } = routes.get(message?.type) ?? DEFAULT_ROUTE;
  let caller = callerOf(sender);
  // Nothing is awaited for the others, whose handlers may need the user's gesture.
  if (caller === "stranger" && (await overlayIsTrusted(sender))) caller = "overlay";
  if (!from.includes(caller)) {
    throw new RequestError("forbidden", "type: this sender may not make that request");
  }
  return handle ? handle(message, sender) : forward(message);
}

export function listen(): void {
  chrome.runtime.onMessage.addListener((message, sender, reply: (envelope: Envelope) => void) => {
    answer(message, sender).then(
      (value) => reply({ ok: true, value: value ?? null }),
      (error: unknown) => reply({ ok: false, error: codedError(error) }),
    );
    return true;
  });
}
