// Buttons, with a label or only an icon.

import type { ButtonHTMLAttributes, VNode } from "preact";
import { Icon, type IconName } from "./icon.tsx";

export interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: "default" | "primary" | "danger" | "ghost";
  icon?: IconName;
  small?: boolean;
  /** Shows a spinner and ignores clicks, without losing focus as `disabled` would. */
  busy?: boolean;
}

export function Button(props: ButtonProps): VNode {
  const { variant = "default", icon, small, busy, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      {...rest}
      class={`button ${rest.class ?? ""}`}
      data-variant={variant}
      data-small={small || undefined}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
    >
      {busy ? <span class="spinner" /> : icon && <Icon name={icon} size={small ? 14 : 16} />}
      {children}
    </button>
  );
}

export function IconButton(props: ButtonProps & { icon: IconName; label: string }): VNode {
  const { label, ...rest } = props;
  return <Button variant="ghost" class="icon-button" aria-label={label} title={label} {...rest} />;
}
