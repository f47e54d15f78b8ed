// The button that copies a listing.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Run } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { IconButton } from "../kit/index.ts";
import "./copy-code.css";

const COPIED_MS = 2000;

/** Not by `navigator.clipboard`, which a chat site can deny to the overlay's frame. */
function copy(text: string): void {
  function fill(event: ClipboardEvent): void {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }
  addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  removeEventListener("copy", fill);
  if (!copied) throw new Error(t("contextNotCopied"));
}

export function CopyCode({ runs }: { runs: Run[] }): VNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <IconButton
      small
      data-copy-code
      icon={copied ? "check" : "copy"}
      label={t(copied ? "contextCodeCopied" : "contextCopyCode")}
      onClick={() => {
        // In a terminal, a last line break would run the command.
        copy(
          runs
            .map(({ text }) => text)
            .join("")
            .replace(/\n$/, ""),
        );
        setCopied(true);
      }}
    />
  );
}
