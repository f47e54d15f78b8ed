// Answers `sendMessage` on the terms that each request declares: from its senders, by its deadline.

import { type Sender as Caller, type Terms, UNANSWERED } from "../generated/protocol.ts";
import { GRACE_MS, TICK_MS } from "../shared/engine-link.ts";
import { codedError, type Envelope, RequestError, termsOf, typeOf } from "../shared/messages.ts";
import { link } from "./engine.ts";
import { overlayIsTrusted } from "./overlay/handshake.ts";
import { ROUTES } from "./routes.ts";

type Sender = chrome.runtime.MessageSender;
type AnyRoute = (message: unknown, sender: Sender) => unknown;

function callerOf(sender: Sender): Caller {
  if (sender.origin !== location.origin) return "content";
  const framed = Boolean(sender.frameId);
  return framed || sender.url?.startsWith(`${location.origin}/overlay.html`) ? "stranger" : "page";
}

/** For a route that stalls in the browser's own functions. The link answers for the engine. */
function byDeadline(work: unknown, terms: Terms): Promise<unknown> {
  const { code, message } = terms.effect === "reads" ? UNANSWERED.timedOut : UNANSWERED.unconfirmed;
  let [waited, progress] = [0, link.progress(terms)];
  let timer: ReturnType<typeof setInterval>;
  const overdue = new Promise((_, reject) => {
    timer = setInterval(() => {
      waited = link.progress(terms) === progress ? waited + TICK_MS : 0;
      progress = link.progress(terms);
      if (waited >= terms.deadline.milliseconds + 2 * GRACE_MS)
        reject(new RequestError(code, message));
    }, TICK_MS);
  });
  return Promise.race([work, overdue]).finally(() => clearInterval(timer));
}

async function answer(message: unknown, sender: Sender): Promise<unknown> {
  const [type, terms] = [typeOf(message), termsOf(message)];
  let caller = callerOf(sender);
  // Nothing is awaited for the others, whose routes may need the user's gesture.
  if (caller === "stranger" && (await byDeadline(overlayIsTrusted(sender), termsOf(null)))) {
    caller = "overlay";
  }
  if (!terms.senders.includes(caller)) {
    throw new RequestError("forbidden", "type: this sender may not make that request");
  }
  const route = type && (ROUTES[type] as AnyRoute | undefined);
  return route ? byDeadline(route(message, sender), terms) : (await link.post(message)).value;
}

export function listen(): void {
  chrome.runtime.onMessage.addListener((message, sender, reply: (envelope: Envelope) => void) => {
    answer(message, sender)
      .then((value) => reply({ ok: true, value: value ?? null }))
      // Also when the browser refuses to carry the reply.
      .catch((error: unknown) => reply({ ok: false, error: codedError(error) }));
    return true;
  });
}
