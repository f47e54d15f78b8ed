// Text to paste elsewhere, such as a command, with a button that copies it.

import type { VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { IconButton } from "./button.tsx";
import { showError, toast } from "./toasts.tsx";
import "./copy-line.css";

export function CopyLine({ label, text }: { label: string; text: string }): VNode {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(() => toast(t("uiLineCopied")), showError);
  return (
    <figure class="copy-line">
      <figcaption class="muted">{label}</figcaption>
      <div>
        <code class="grow" dir="ltr">
          {text}
        </code>
        <IconButton icon="copy" label={t("uiCopyLine", label)} onClick={copy} />
      </div>
    </figure>
  );
}
