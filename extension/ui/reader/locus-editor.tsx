// The editor of a locus. It saves after each pause in typing and on leaving.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Draft } from "../../shared/drafts.ts";
import { t } from "../../shared/i18n.ts";
import { Banner, Button, hasPrimary, isComposing, toast, useObservable } from "../kit/index.ts";
import { appUrl, readerRoute } from "../search/index.ts";
import { LocusEdit } from "./locus-edit.ts";

const SAVE_AFTER_MS = 700;

interface LocusEditorProps {
  start: Draft;
  /** Gets the locus that holds the edit, which is a new one if it had changed elsewhere. */
  onDone: (id: number) => void;
}

export function LocusEditor({ start, onDone }: LocusEditorProps): VNode {
  const [edit] = useState(() => new LocusEdit(start));
  const { draft, failure, splitFrom } = useObservable(edit.state);
  const body = useRef<HTMLTextAreaElement>(null);

  useLayoutEffect(() => {
    // A note cannot be empty, but it may well be for a moment while it is rewritten.
    if (draft.text.trim() === "") return;
    const timer = setTimeout(() => edit.save(), SAVE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [draft.title, draft.text]);

  useLayoutEffect(() => {
    function saveAndWarn(event: Event): void {
      if (edit.isSaved) return;
      void edit.save();
      event.preventDefault();
    }
    addEventListener("beforeunload", saveAndWarn);
    // Holding the draft again tells other views that it has been taken up.
    edit.change({});
    body.current?.focus({ preventScroll: true });
    return () => {
      removeEventListener("beforeunload", saveAndWarn);
      void edit.close().then(() => edit.state.value.splitFrom && toast(t("readerBothKept")));
    };
  }, []);

  async function finish(event: Event): Promise<void> {
    event.preventDefault();
    if (await edit.save()) onDone(edit.draft.id);
  }

  function discard(): void {
    edit.change(draft.base);
    onDone(draft.id);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const ends = event.key === "Escape" || (event.key === "Enter" && hasPrimary(event));
    if (ends && !isComposing(event)) void finish(event);
  }

  const retryOrDiscard = (
    <>
      <Button small onClick={() => edit.save()}>
        {t("uiRetry")}
      </Button>
      <Button small onClick={discard}>
        {t("readerDiscard")}
      </Button>
    </>
  );
  return (
    <form class="locus-editor" onSubmit={finish} onKeyDown={onKeyDown}>
      <input
        dir="auto"
        aria-label={t("readerTitle")}
        placeholder={t("readerTitle")}
        value={draft.title}
        onInput={(event) => edit.change({ title: event.currentTarget.value })}
      />
      <textarea
        ref={body}
        required
        class="input"
        dir="auto"
        aria-label={t("readerNote")}
        value={draft.text}
        onInput={(event) => edit.change({ text: event.currentTarget.value })}
      />
      {splitFrom !== undefined && (
        <Banner>
          {t("readerBothKept")} {t("readerEditingOwn")}{" "}
          <a href={appUrl(readerRoute(splitFrom))} target="_blank" rel="noreferrer">
            {t("readerOpenOther")}
          </a>
        </Banner>
      )}
      {failure && (
        <Banner tone="danger" actions={retryOrDiscard}>
          {t(failure.isFiled ? "readerSaveFailed" : "readerSaveFailedUnfiled", failure.reason)}
        </Banner>
      )}
      <div class="cluster">
        <span class="grow muted small" role="status">
          {t(edit.isSaved ? "readerSaved" : "readerUnsaved")}
        </span>
        <Button type="submit" variant="primary">
          {t("libraryDone")}
        </Button>
      </div>
    </form>
  );
}
