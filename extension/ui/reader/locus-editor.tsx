import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FullItem } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { Button, hasPrimary, isComposing, showError } from "../kit/index.ts";

const SAVE_AFTER_MS = 700;

/** Saves after each pause in typing and on leaving, so that no way out loses an edit. */
export function LocusEditor({ locus, onDone }: { locus: FullItem; onDone: () => void }): VNode {
  const [draft, setDraft] = useState({ title: locus.title, text: locus.text ?? "" });
  const [saved, setSaved] = useState(draft);
  const unsaved = useRef<typeof draft>(null);
  const body = useRef<HTMLTextAreaElement>(null);

  function edit(changes: Partial<typeof draft>): void {
    unsaved.current = { ...draft, ...changes };
    setDraft(unsaved.current);
  }

  async function save(): Promise<void> {
    const sent = unsaved.current;
    if (!sent) return;
    const { id, source } = locus;
    const title = sent.title.trim() || locus.title;
    await request("saveLocus", { id, title, text: sent.text, source: source ?? undefined });
    if (unsaved.current === sent) unsaved.current = null;
    setSaved(sent);
  }

  useLayoutEffect(() => {
    // A note cannot be empty, but it may well be for a moment while it is rewritten.
    if (draft.text.trim() === "") return;
    const timer = setTimeout(save, SAVE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  useLayoutEffect(() => {
    const warn = (event: Event): void => {
      if (unsaved.current) event.preventDefault();
    };
    addEventListener("beforeunload", warn);
    body.current?.focus({ preventScroll: true });
    return () => {
      removeEventListener("beforeunload", warn);
      void save();
    };
  }, []);

  function finish(event: Event): void {
    event.preventDefault();
    save().then(onDone, showError);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const ends = event.key === "Escape" || (event.key === "Enter" && hasPrimary(event));
    if (ends && !isComposing(event)) finish(event);
  }

  return (
    <form class="locus-editor" onSubmit={finish} onKeyDown={onKeyDown}>
      <input
        dir="auto"
        aria-label={t("readerTitle")}
        placeholder={t("readerTitle")}
        value={draft.title}
        onInput={(event) => edit({ title: event.currentTarget.value })}
      />
      <textarea
        ref={body}
        required
        class="input"
        dir="auto"
        aria-label={t("readerNote")}
        value={draft.text}
        onInput={(event) => edit({ text: event.currentTarget.value })}
      />
      <div class="cluster">
        <span class="grow muted small" role="status">
          {t(saved === draft ? "readerSaved" : "readerUnsaved")}
        </span>
        <Button type="submit" variant="primary">
          {t("libraryDone")}
        </Button>
      </div>
    </form>
  );
}
