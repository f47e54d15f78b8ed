// Puts a preview beside a list, or under it where there is no room, and turns it on and off.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { hasPrimary, IconButton, letterOf, withPrimary } from "../kit/index.ts";

export interface PreviewSwitch {
  isOn: boolean;
  toggle: () => void;
}

/** Until the person chooses, it is on in a window of at least `fromWidth`, if one is given. */
export function usePreviewSwitch(fromWidth?: number): PreviewSwitch {
  const [chosen, setChosen] = useState<boolean>();
  const [, setWide] = useState<boolean>();
  const wide = useMemo(() => fromWidth && matchMedia(`(width >= ${fromWidth}px)`), [fromWidth]);
  useLayoutEffect(() => {
    if (!wide) return;
    wide.onchange = () => setWide(wide.matches);
    return () => {
      wide.onchange = null;
    };
  }, [wide]);
  const isOn = chosen ?? (wide ? wide.matches : false);
  return { isOn, toggle: () => setChosen(!isOn) };
}

export function isPreviewKey(event: KeyboardEvent): boolean {
  return hasPrimary(event) && !event.shiftKey && !event.altKey && letterOf(event) === "I";
}

export function PreviewButton({ isOn, toggle }: PreviewSwitch): VNode {
  return (
    <IconButton
      small
      icon="eye"
      label={t("previewTitle")}
      title={`${t("previewTitle")} (${withPrimary("I")})`}
      aria-pressed={isOn}
      // The keys go on moving through the list.
      onMouseDown={(event) => event.preventDefault()}
      onClick={toggle}
    />
  );
}

export function Previewed(props: { preview?: VNode | false; children: ComponentChildren }): VNode {
  return (
    <div class="previewed" data-open={Boolean(props.preview) || undefined}>
      {props.children}
      {props.preview}
    </div>
  );
}
