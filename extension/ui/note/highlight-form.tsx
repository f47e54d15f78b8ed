// Shows selected text, takes a comment and saves the two as a note.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { codedError, request } from "../../shared/messages.ts";
import type { Selected } from "../../shared/selected-text.ts";
import { Banner, Button, hasPrimary, isComposing, withPrimary } from "../kit/index.ts";
import "./highlight-form.css";

/** More than the few lines on show could hold. */
const SHOWN_CHARS = 1_000;

interface HighlightFormProps {
  selected: Selected;
  onSaved: (note: Item) => void;
  onCancel: () => void;
}

export function HighlightForm({ selected, onSaved, onCancel }: HighlightFormProps): VNode {
  const [comment, setComment] = useState("");
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    try {
      onSaved(await request("saveHighlight", { ...selected, comment: box.current?.value }));
    } catch (failure) {
      setError(codedError(failure).message);
      setBusy(false);
    }
  }

  function saveOnKey(event: KeyboardEvent): void {
    if (event.key === "Enter" && hasPrimary(event) && !isComposing(event)) void save(event);
  }

  return (
    <form class="highlight-form stack" onSubmit={save} onKeyDown={saveOnKey}>
      <blockquote class="quoted" dir="auto">
        {selected.quote
          .trim()
          .slice(0, SHOWN_CHARS)
          .replace(/\n\s*\n/g, "\n")}
      </blockquote>
      <textarea
        ref={box}
        class="input"
        dir="auto"
        rows={3}
        aria-label={t("noteComment")}
        placeholder={t("noteCommentHint")}
        value={comment}
        onInput={(event) => setComment(event.currentTarget.value)}
      />
      {error && <Banner tone="danger">{error}</Banner>}
      <div class="cluster">
        <Button onClick={onCancel}>{t("uiCancel")}</Button>
        <Button type="submit" variant="primary" busy={busy}>
          {t("noteSave")}
          <kbd aria-hidden>{withPrimary("↵")}</kbd>
        </Button>
      </div>
    </form>
  );
}
