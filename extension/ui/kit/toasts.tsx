// Short messages at the foot of a page: what was done, with Undo where it can be, and what failed.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { UNDO_TIME } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { hasPrimary, letterOf, withPrimary } from "../../shared/keys.ts";
import { codedError } from "../../shared/messages.ts";
import { Button, IconButton } from "./button.tsx";
import { Icon } from "./icon.tsx";
import { Observable, useObservable } from "./observable.ts";

interface Toast {
  message: string;
  note?: string;
  failed?: boolean;
  action?: { label: string; run: () => unknown; key?: string };
}

const SHOWN_MS = 6000;
/** Ends early enough that a last click still reaches the engine in time. */
const UNDO_SHOWN_MS = (UNDO_TIME * 2) / 3;
const MOST_SHOWN = 3;
const toasts = new Observable<Toast[]>([]);
/** The page's place for toasts, then that of each open dialog. All but the last are inert. */
const regions = new Observable<symbol[]>([]);
let undoOffer: { toast: Toast; listening: AbortController } | undefined;

function dismiss(gone: Toast): void {
  if (gone === undoOffer?.toast) undoOffer.listening.abort();
  toasts.set(toasts.value.filter((other) => other !== gone));
}

function show(added: Toast): void {
  const lasts = (other: Toast): boolean => other.failed || other === undoOffer?.toast;
  const kept = toasts.value.filter((other) => lasts(other) && other.message !== added.message);
  toasts.set([...kept, added].slice(-MOST_SHOWN));
}

function act(entry: Toast): void {
  dismiss(entry);
  entry.action?.run();
}

/** Confirms something that was done, with an optional action. */
export function toast(message: string, action?: Toast["action"]): void {
  const added = { message, action };
  show(added);
  setTimeout(() => dismiss(added), SHOWN_MS);
}

export function withdrawUndo(): void {
  if (undoOffer) dismiss(undoOffer.toast);
}

/** Confirms the latest action, and offers to take it back by a button or by Cmd/Ctrl+Z. */
export function offerUndo(message: string, undo: () => Promise<unknown>, note?: string): void {
  withdrawUndo();
  const run = (): Promise<void> => undo().then(() => toast(t("uiUndone")), showError);
  const added = { message, note, action: { label: t("uiUndo"), run, key: withPrimary("Z") } };
  undoOffer = { toast: added, listening: new AbortController() };
  const options = { capture: true, signal: undoOffer.listening.signal };
  // In a field that has been typed in since, the key undoes the typing.
  const typedIn = new Set<EventTarget | null>();
  addEventListener("beforeinput", ({ target }) => typedIn.add(target), options);
  function undoOnKey(event: KeyboardEvent): void {
    const isUndoKey = hasPrimary(event) && !event.shiftKey && letterOf(event) === "Z";
    if (!isUndoKey || event.altKey || typedIn.has(event.target)) return;
    event.preventDefault();
    act(added);
  }
  addEventListener("keydown", undoOnKey, options);
  show(added);
  setTimeout(() => dismiss(added), UNDO_SHOWN_MS);
}

/** Shows a failure until it is dismissed. Every unhandled rejection ends here too. */
export function showError(error: unknown): void {
  const { code, message } = codedError(error);
  if (code !== "cancelled") show({ message, failed: true });
}

export function withdrawError(message: string): void {
  toasts.set(toasts.value.filter((other) => other.message !== message));
}

/** Nothing outside a modal dialog can be clicked or focused, so the topmost one draws the toasts. */
export function Toasts({ inDialog }: { inDialog?: boolean }): VNode | null {
  const [own] = useState(() => Symbol());
  const shown = useObservable(toasts);
  const isTopmost = useObservable(regions).at(-1) === own;
  const region = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    regions.set(inDialog ? [...regions.value, own] : [own, ...regions.value]);
    return () => regions.set(regions.value.filter((other) => other !== own));
  }, []);
  useLayoutEffect(() => {
    // Showing the popover again lifts it above any menu opened since.
    region.current?.togglePopover(false);
    region.current?.togglePopover(true);
  }, [shown, isTopmost]);
  if (!isTopmost) return null;
  return (
    <div ref={region} class="toasts" popover="manual" aria-live="polite">
      {shown.map((entry) => (
        <div key={entry.message} class="toast" role={entry.failed ? "alert" : "status"}>
          <Icon name={entry.failed ? "alert" : "check"} />
          <span class="grow">
            <span>{entry.message}</span>
            {entry.note && <span class="toast-note muted small">{entry.note}</span>}
          </span>
          {entry.action && (
            <Button small onClick={() => act(entry)}>
              {entry.action.label}
              {entry.action.key && <kbd aria-hidden>{entry.action.key}</kbd>}
            </Button>
          )}
          <IconButton small icon="close" label={t("uiDismiss")} onClick={() => dismiss(entry)} />
        </div>
      ))}
    </div>
  );
}
