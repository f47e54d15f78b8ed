// A modal layer placed beside a control or a click.

import type { ComponentChildren, VNode } from "preact";
import { Modal } from "./modal.tsx";

/** The control that a popover hangs from, or the point that was clicked. */
export type Anchor = Element | { x: number; y: number };

const GAP = 4;
const EDGE = 8;

/** Below the anchor where it fits, otherwise above, and always inside the window. */
function place(popover: HTMLElement, anchor: Anchor): void {
  const from =
    anchor instanceof Element ? anchor.getBoundingClientRect() : new DOMRect(anchor.x, anchor.y);
  const { offsetWidth: width, offsetHeight: height } = popover;
  const [maxLeft, maxTop] = [innerWidth - width - EDGE, innerHeight - height - EDGE];
  const left = from.left <= maxLeft ? from.left : from.right - width;
  const above = from.top - GAP - height;
  const top = from.bottom + GAP > maxTop && above >= EDGE ? above : from.bottom + GAP;
  popover.style.left = `${Math.max(EDGE, Math.min(left, maxLeft))}px`;
  popover.style.top = `${Math.max(EDGE, Math.min(top, maxTop))}px`;
}

interface PopoverProps {
  label: string;
  anchor: Anchor;
  onClose: () => void;
  children: ComponentChildren;
}

export function Popover({ label, anchor, onClose, children }: PopoverProps): VNode {
  return (
    <Modal
      class="popover"
      aria-label={label}
      onClose={onClose}
      onLayout={(popover) => place(popover, anchor)}
      onContextMenu={(event) => event.preventDefault()}
    >
      {children}
    </Modal>
  );
}
