// The modal layer beneath every dialog and menu.

import { type ComponentChildren, type DialogHTMLAttributes, Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "../../shared/keys.ts";
import { Observable, useObservable } from "./observable.ts";

interface ModalProps extends DialogHTMLAttributes<HTMLDialogElement> {
  onClose: () => void;
  /** Runs after each render, when the element can be measured. */
  onLayout?: (dialog: HTMLDialogElement) => void;
}

/** A native modal `<dialog>`, open while it is mounted. The browser traps and restores focus. */
export function Modal({ onClose, onLayout, ...rest }: ModalProps): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  useLayoutEffect(() => {
    if (element.current) onLayout?.(element.current);
  });
  return (
    <dialog
      {...rest}
      ref={element}
      onClose={onClose}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.key !== "Escape" || isComposing(event)) return;
        // Left to the browser, Escape would close the toolbar popup as well.
        event.preventDefault();
        onClose();
      }}
      onMouseDown={(event) => {
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      }}
    />
  );
}

const layers = new Observable<{ key: symbol; content: ComponentChildren }[]>([]);

/** Shows a dialog or menu from an event handler, with no state in the caller. */
export function present(render: (close: () => void) => ComponentChildren): void {
  const key = Symbol();
  const close = (): void => layers.set(layers.value.filter((layer) => layer.key !== key));
  layers.set([...layers.value, { key, content: render(close) }]);
}

export function Layers(): VNode {
  return (
    <>
      {useObservable(layers).map(({ key, content }) => (
        <Fragment key={key}>{content}</Fragment>
      ))}
    </>
  );
}
