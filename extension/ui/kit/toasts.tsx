import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { codedError } from "../../shared/messages.ts";
import { Button, IconButton } from "./button.tsx";
import { Icon } from "./icon.tsx";
import { Store, useStore } from "./store.ts";

interface Toast {
  message: string;
  failed?: boolean;
  action?: { label: string; run: () => unknown };
}

const SHOWN_MS = 6000;
const MOST_SHOWN = 3;
const toasts = new Store<Toast[]>([]);

function dismiss(gone: Toast): void {
  toasts.set(toasts.value.filter((other) => other !== gone));
}

function show(added: Toast): void {
  const kept = toasts.value.filter((other) => other.failed && other.message !== added.message);
  toasts.set([...kept, added].slice(-MOST_SHOWN));
}

/** Confirms something that was done, with an optional action such as Undo. */
export function toast(message: string, action?: Toast["action"]): void {
  const added = { message, action };
  show(added);
  setTimeout(() => dismiss(added), SHOWN_MS);
}

/** Shows a failure until it is dismissed. Every unhandled rejection ends here too. */
export function showError(error: unknown): void {
  const { code, message } = codedError(error);
  if (code !== "cancelled") show({ message, failed: true });
}

export function Toasts(): VNode {
  const shown = useStore(toasts);
  const region = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Showing the popover again lifts it above any dialog opened since.
    region.current?.togglePopover(false);
    region.current?.togglePopover(true);
  }, [shown]);
  return (
    <div ref={region} class="toasts" popover="manual" aria-live="polite">
      {shown.map((entry) => (
        <div key={entry.message} class="toast" role={entry.failed ? "alert" : "status"}>
          <Icon name={entry.failed ? "alert" : "check"} />
          <span class="grow">{entry.message}</span>
          {entry.action && (
            <Button
              small
              onClick={() => {
                dismiss(entry);
                entry.action?.run();
              }}
            >
              {entry.action.label}
            </Button>
          )}
          <IconButton small icon="close" label={t("uiDismiss")} onClick={() => dismiss(entry)} />
        </div>
      ))}
    </div>
  );
}
