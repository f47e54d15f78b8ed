// The notes made from an item: painted where they quote its text, and listed beneath it.

import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { NoteOn } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Button, formatDate, Popover, plural, present } from "../kit/index.ts";
import { readerRoute, titleOf } from "../search/index.ts";
import { findQuotes } from "./find-quotes.ts";
import { unfold } from "./passage.ts";
import "../note/highlight-form.css";
import "./item-notes.css";

const LIST_ID = "item-notes";

interface ItemNotesProps {
  notes: NoteOn[];
  text: RefObject<HTMLElement | null>;
  /** The quotations are looked for again whenever this changes. */
  content: unknown;
}

function isUnder(range: Range, { clientX: x, clientY: y }: MouseEvent): boolean {
  return [...range.getClientRects()].some(
    ({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom,
  );
}

function showInText([range]: Range[]): void {
  const element = range?.startContainer.parentElement;
  if (!range || !element) return;
  unfold(element);
  const reader = element.closest<HTMLElement>(".reader");
  const view = reader?.getBoundingClientRect() ?? new DOMRect();
  reader?.scrollBy({ top: range.getBoundingClientRect().top - view.top - view.height / 3 });
  reader?.focus({ preventScroll: true });
}

function Card(props: { note: NoteOn; ranges?: Range[]; onOpen?: () => void }): VNode {
  const { note, ranges = [], onOpen } = props;
  const { item, quote, comment } = note;
  return (
    <div class="note-card">
      {quote.length > 0 ? (
        <blockquote class="quoted" dir="auto">
          {quote.join("\n")}
        </blockquote>
      ) : (
        <p class="field-label truncate" dir="auto">
          {titleOf(item)}
        </p>
      )}
      {comment && <p dir="auto">{comment}</p>}
      <div class="cluster">
        <span class="grow muted small">{formatDate(item.firstSeen)}</span>
        {ranges.length > 0 && (
          <Button small variant="ghost" onClick={() => showInText(ranges)}>
            {t("noteShowInText")}
          </Button>
        )}
        <a
          class="button"
          data-small
          data-variant="ghost"
          href={readerRoute(item.id)}
          onClick={onOpen}
        >
          {t("noteOpen")}
        </a>
      </div>
    </div>
  );
}

export function ItemNotes({ notes, text, content }: ItemNotesProps): VNode {
  const [places, setPlaces] = useState<Range[][]>([]);
  useLayoutEffect(() => {
    const root = text.current;
    if (!root) return;
    const found = findQuotes(
      root,
      notes.map(({ quote }) => quote),
    );
    setPlaces(found);
    CSS.highlights.set("note", new Highlight(...found.flat()));
    function showClicked(event: MouseEvent): void {
      const clicked = notes.filter((_, at) => found[at]?.some((range) => isUnder(range, event)));
      const isControl = (event.target as Element).closest("a, button, input, summary");
      if (clicked.length === 0 || isControl || !getSelection()?.isCollapsed) return;
      const anchor = { x: event.clientX, y: event.clientY + 12 };
      present((close) => (
        <Popover label={t("noteYours")} anchor={anchor} onClose={close}>
          <div class="note-popover">
            {clicked.map((note) => (
              <Card key={note.item.id} note={note} onOpen={close} />
            ))}
          </div>
        </Popover>
      ));
    }
    root.addEventListener("click", showClicked);
    return () => {
      root.removeEventListener("click", showClicked);
      CSS.highlights.delete("note");
    };
  }, [notes, content]);
  return (
    <section id={LIST_ID} class="item-notes" tabIndex={-1} aria-label={t("noteYours")}>
      <h2>{t("noteYours")}</h2>
      <div class="card">
        {notes.map((note, at) => (
          <Card key={note.item.id} note={note} ranges={places[at]} />
        ))}
      </div>
    </section>
  );
}

/** Leads to the list, which is a long way down a long text. */
export function NotesButton({ count }: { count: number }): VNode {
  function go(): void {
    const list = document.getElementById(LIST_ID);
    list?.scrollIntoView({ block: "start" });
    list?.focus({ preventScroll: true });
  }
  return (
    <Button small variant="ghost" onClick={go}>
      {plural("noteCount", count)}
    </Button>
  );
}
