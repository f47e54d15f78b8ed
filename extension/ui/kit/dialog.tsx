// Dialogs with a title, a body and buttons.

import type { ComponentChildren, VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { codedError } from "../../shared/messages.ts";
import { Button, IconButton } from "./button.tsx";
import { Banner } from "./feedback.tsx";
import { Modal } from "./modal.tsx";
import { Toasts } from "./toasts.tsx";

interface DialogProps {
  title: string;
  onClose: () => void;
  children?: ComponentChildren;
  /** Buttons for the foot of the dialog. */
  actions?: ComponentChildren;
  wide?: boolean;
}

export function Dialog({ title, onClose, children, actions, wide }: DialogProps): VNode {
  const id = useId();
  return (
    <Modal class="dialog" data-wide={wide || undefined} aria-labelledby={id} onClose={onClose}>
      <div class="dialog-frame">
        <h2 id={id}>{title}</h2>
        <div class="dialog-body stack">{children}</div>
        {actions && <div class="dialog-actions cluster">{actions}</div>}
        {/* Last, so that the first field or action takes the focus. */}
        <IconButton small icon="close" label={t("uiClose")} onClick={onClose} />
      </div>
      <Toasts inDialog />
    </Modal>
  );
}

interface FormDialogProps extends Omit<DialogProps, "actions"> {
  submitLabel: string;
  /** The dialog closes when this resolves, and shows the error when it rejects. */
  onSubmit: () => Promise<unknown>;
  danger?: boolean;
  disabled?: boolean;
  /** Starts with the focus on its button, where nothing has to be filled in. */
  submitFirst?: boolean;
}

/** A dialog that asks, then does one thing. */
export function FormDialog(props: FormDialogProps): VNode {
  const { submitLabel, onSubmit, danger, disabled, submitFirst, children, ...dialog } = props;
  const form = useId();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    try {
      await onSubmit();
      dialog.onClose();
    } catch (failure) {
      setError(codedError(failure).message);
      setBusy(false);
    }
  }

  const actions = (
    <>
      <Button onClick={dialog.onClose}>{t("uiCancel")}</Button>
      <Button
        type="submit"
        autofocus={submitFirst}
        variant={danger ? "danger" : "primary"}
        {...{ form, busy, disabled }}
      >
        {submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} actions={actions}>
      <form id={form} class="stack" onSubmit={submit}>
        {children}
      </form>
      {error && <Banner tone="danger">{error}</Banner>}
    </Dialog>
  );
}
