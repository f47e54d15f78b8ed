// What a view shows in place of, or above, its content.

import type { ComponentChildren, VNode } from "preact";
import type { CodedError } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Button, IconButton } from "./button.tsx";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "info" | "success" | "warning" | "danger";

const TONE_ICONS: Record<Tone, IconName> = {
  info: "info",
  success: "check",
  warning: "alert",
  danger: "alert",
};

interface BannerProps {
  tone?: Tone;
  children: ComponentChildren;
  actions?: ComponentChildren;
  onDismiss?: () => void;
}

export function Banner({ tone = "info", children, actions, onDismiss }: BannerProps): VNode {
  return (
    <div class="banner" data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      <Icon name={TONE_ICONS[tone]} />
      <div class="banner-body">
        <div class="banner-text">{children}</div>
        {actions && <div class="cluster">{actions}</div>}
      </div>
      {onDismiss && <IconButton small icon="close" label={t("uiDismiss")} onClick={onDismiss} />}
    </div>
  );
}

export function Badge(props: { tone?: Tone; icon?: IconName; children: ComponentChildren }): VNode {
  return (
    <span class="badge" data-tone={props.tone}>
      {props.icon && <Icon name={props.icon} size={11} />}
      <bdi class="truncate">{props.children}</bdi>
    </span>
  );
}

/** `value` runs from 0 to 1. Without one, the bar only shows that work is going on. */
export function Progress({ label, value }: { label: string; value?: number }): VNode {
  const percent = value === undefined ? undefined : Math.round(value * 100);
  return (
    <div class="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
      <div style={{ width: `${percent ?? 30}%` }} />
    </div>
  );
}

/** Grey rows that fade in late, so that a quick answer shows no flash. */
export function Loading({ rows = 4 }: { rows?: number }): VNode {
  return (
    <div class="loading" role="status" aria-label={t("uiLoading")}>
      {[...Array(rows).keys()].map((row) => (
        <div key={row} />
      ))}
    </div>
  );
}

interface EmptyStateProps {
  icon?: IconName;
  title: string;
  children?: ComponentChildren;
  actions?: ComponentChildren;
}

export function EmptyState({ icon = "search", title, children, actions }: EmptyStateProps): VNode {
  return (
    <div class="empty-state">
      <span class="empty-icon">
        <Icon name={icon} size={20} />
      </span>
      <p class="empty-title">{title}</p>
      {children && <p class="muted">{children}</p>}
      {actions && <div class="cluster">{actions}</div>}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: CodedError; onRetry?: () => void }): VNode {
  const retry = onRetry && (
    <Button icon="refresh" onClick={onRetry}>
      {t("uiRetry")}
    </Button>
  );
  return (
    <div class="error-state" role="alert" data-tone="danger">
      <EmptyState icon="alert" title={t("uiFailed")} actions={retry}>
        {error.message}
      </EmptyState>
    </div>
  );
}
