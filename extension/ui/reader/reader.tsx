// The reader: one item's text, actions and related items.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Reading } from "../../generated/protocol.ts";
import { type Draft, newDraftKey, readDrafts } from "../../shared/drafts.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import {
  Banner,
  Button,
  CopyLine,
  EmptyState,
  ErrorState,
  Loading,
  MenuButton,
  plural,
} from "../kit/index.ts";
import { crystallise, itemEntries, saveLocusFile } from "../library/item-actions.tsx";
import type { Shelves } from "../library/use-library.ts";
import { isWebUrl, openHit, readerRoute, titleOf } from "../search/index.ts";
import { Blocks } from "./blocks.tsx";
import { CopyPicker } from "./copy-picker.tsx";
import { ItemHeader } from "./item-header.tsx";
import { ItemNotes, NotesButton } from "./item-notes.tsx";
import { LocusEditor } from "./locus-editor.tsx";
import { MatchStepper } from "./match-stepper.tsx";
import { type Place, showPassage } from "./passage.ts";
import { Related } from "./related.tsx";
import { useTextSelection } from "./selection.tsx";
import { Turns } from "./turns.tsx";
import "./reader.css";

interface ReaderProps extends Place {
  id: number;
  query: string | undefined;
  /** The dated copy that the place is in. */
  copy: number | undefined;
  /** When a video says the words at that place. */
  second: number | undefined;
  /** Names an unsaved edit to take up again. */
  draft: string | undefined;
  shelves: Shelves;
  onBack: () => void;
}

/** The stored copy of an item. */
export function Reader(props: ReaderProps): VNode {
  const { id, query, second } = props;
  const { value, error, reload } = useRequest("read", { id, query, second });
  if (value) {
    return (
      <>
        {error && <Banner tone="danger">{error.message}</Banner>}
        <OpenItem {...props} reading={value} />
      </>
    );
  }
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (value === undefined) return <Loading />;
  const back = <Button onClick={props.onBack}>{t("readerToLibrary")}</Button>;
  return (
    <EmptyState icon="page" title={t("readerGone")} actions={back}>
      {t("readerGoneHint")}
    </EmptyState>
  );
}

function OpenItem(props: ReaderProps & { reading: Reading }): VNode {
  const { reading, shelves, turn, at, to, onBack } = props;
  const { item } = reading;
  const [picked, setPicked] = useState(props.copy);
  useLayoutEffect(() => setPicked(props.copy), [props.copy, turn, at]);
  const copy = item.copies?.[picked ?? -1];
  const shown = copy && picked;
  const parts = reading.copies[shown ?? -1] ?? reading.parts;
  const shownTurns = (copy ?? item).turns ?? [];
  const scroller = useRef<HTMLElement>(null);
  const [chosen, setChosen] = useState(new Set<number>());
  const [editing, setEditing] = useState<Draft>();
  const turns = chosen.size > 0 ? [...chosen].sort((a, b) => a - b) : undefined;
  const text = useRef<HTMLDivElement>(null);
  const selection = useTextSelection(item, text);
  const notes = useRequest("notesOn", item.kind === "locus" ? null : { id: item.id }).value ?? [];

  useLayoutEffect(() => {
    if (!scroller.current || editing) return;
    showPassage(scroller.current, shown === props.copy ? { turn, at, to } : {});
  }, [turn, at, to, editing, shown]);

  useLayoutEffect(() => {
    // So that the arrows and the space bar scroll the text.
    if (!editing) scroller.current?.focus({ preventScroll: true });
  }, [turn, at, to, editing]);

  useLayoutEffect(() => {
    if (props.draft === undefined) return;
    void readDrafts().then((drafts) => {
      const left = drafts.find(({ key, id }) => key === props.draft && id === item.id);
      if (left) setEditing(left);
    });
  }, [props.draft]);

  function startEditing(): void {
    const base = { title: item.title, text: item.text ?? "" };
    setEditing({ ...base, base, key: newDraftKey(), id: item.id, url: item.url });
  }

  function stopEditing(id: number): void {
    setEditing(undefined);
    setPicked(undefined);
    if (id !== item.id || props.draft !== undefined) location.replace(readerRoute(id));
  }

  useLayoutEffect(() => {
    document.title = `${titleOf(item)} · ${t("appName")}`;
    return () => {
      document.title = t("appName");
    };
  }, [item.title]);

  function leaveOnEscape(event: KeyboardEvent): void {
    if (event.key === "Escape" && !editing) onBack();
  }

  return (
    <>
      <div class="reader-bar">
        <Button small variant="ghost" icon="back" onClick={onBack}>
          {t("readerBack")}
        </Button>
        <span class="grow" />
        {!editing && <MatchStepper key={shown} scroller={scroller} content={reading} />}
        {item.kind === "locus" && !editing && !copy && (
          <>
            <Button small icon="edit" onClick={startEditing}>
              {t("readerEdit")}
            </Button>
            <Button small icon="download" onClick={() => saveLocusFile(item.id)}>
              {t("librarySaveLocus")}
            </Button>
          </>
        )}
        {notes.length > 0 && <NotesButton count={notes.length} />}
        {(item.kind === "page" || item.kind === "conversation") && !copy && (
          <Button
            small
            icon="locus"
            variant={turns || selection.save ? "primary" : "default"}
            title={t("readerSaveHint")}
            onMouseDown={(event) => event.preventDefault()}
            onClick={selection.save ?? (() => crystallise(item.id, turns))}
          >
            {turns && !selection.save ? plural("readerSaveTurns", turns.length) : t("noteSave")}
          </Button>
        )}
        {isWebUrl(item.url) && (
          <Button
            small
            icon="external"
            onClick={() => openHit({ ...item, openUrl: reading.openUrl }, "")}
          >
            {t("readerOriginal")}
          </Button>
        )}
        {!editing && (
          <MenuButton
            small
            label={t("searchActions")}
            entries={itemEntries({ ids: [item.id], item, inReader: true }, shelves)}
          />
        )}
      </div>
      <section
        ref={scroller}
        class="reader"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
        tabIndex={0}
        aria-label={t("readerCopy")}
        onKeyDown={leaveOnEscape}
      >
        <article>
          {editing ? (
            <LocusEditor key={editing.key} start={editing} onDone={stopEditing} />
          ) : (
            <>
              <ItemHeader item={{ ...item, title: copy?.title || item.title }} shelves={shelves}>
                {reading.resume && <CopyLine label={t("readerResume")} text={reading.resume} />}
                {item.copies && (
                  <CopyPicker copies={item.copies} shown={shown} onChange={setPicked} />
                )}
              </ItemHeader>
              <div ref={text}>
                {shownTurns.length > 0 ? (
                  <Turns
                    key={shown}
                    turns={shownTurns}
                    parts={parts}
                    chosen={chosen}
                    onChoose={copy ? undefined : setChosen}
                  />
                ) : item.kind === "visit" && !copy ? (
                  <EmptyState icon="globe" title={t("readerNoText")}>
                    {t("readerNoTextHint")}
                  </EmptyState>
                ) : (
                  <div key={shown} data-part="0">
                    <Blocks blocks={parts[0] ?? []} />
                  </div>
                )}
              </div>
              {selection.button}
              {notes.length > 0 && <ItemNotes notes={notes} text={text} content={parts} />}
            </>
          )}
        </article>
        <Related id={item.id} />
      </section>
    </>
  );
}
