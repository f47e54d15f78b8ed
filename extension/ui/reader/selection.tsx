// Saving the text that is selected in the reader: by a button beside it, a key or the context menu.

import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { SAVE_SELECTION } from "../../shared/selected-text.ts";
import { Button, Dialog, letterOf, present, toast } from "../kit/index.ts";
import { HighlightForm } from "../note/highlight-form.tsx";
import { openApp, readerRoute } from "../search/index.ts";

const BUTTON = { width: 150, height: 26, gap: 8 };

/** The part of the selection that is inside `text`, unless that is blank. */
function selectedRange(text: HTMLElement | null): Range | undefined {
  const selection = getSelection();
  if (!text || !selection?.rangeCount) return undefined;
  const range = selection.getRangeAt(0).cloneRange();
  if (!range.intersectsNode(text)) return undefined;
  if (!text.contains(range.startContainer)) range.setStart(text, 0);
  if (!text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
  return String(range).trim() === "" ? undefined : range;
}

function askForComment({ url, title }: Item, range: Range): void {
  // Only a selection's own text has the line breaks that are on screen.
  const selection = getSelection();
  selection?.removeAllRanges();
  selection?.addRange(range);
  const selected = { quote: String(selection), source: { url, title } };
  present((close) => (
    <Dialog title={t("noteSave")} onClose={close}>
      <HighlightForm
        selected={selected}
        onCancel={close}
        onSaved={(note) => {
          close();
          selection?.removeAllRanges();
          toast(t("noteSaved"), { label: t("noteOpen"), run: () => openApp(readerRoute(note.id)) });
        }}
      />
    </Dialog>
  ));
}

/** Under the end of the selection, for as long as that is in view. */
function spotFor(range: Range, view: DOMRect): { left: number; top: number } | undefined {
  const end = [...range.getClientRects()].findLast(({ width }) => width > 0);
  if (!end || end.bottom < view.top || end.top > view.bottom) return undefined;
  const { width, height, gap } = BUTTON;
  const fitsBelow = end.bottom + height + 2 * gap <= view.bottom;
  return {
    left: Math.max(view.left + gap, Math.min(end.right - width / 2, view.right - width - gap)),
    top: fitsBelow ? end.bottom + gap : end.top - height - gap,
  };
}

export interface TextSelection {
  /** Present while text is selected. */
  save?: () => void;
  button?: VNode;
}

export function useTextSelection(item: Item, text: RefObject<HTMLElement | null>): TextSelection {
  const [state, setState] = useState<{ spot?: { left: number; top: number } }>();

  function save(): void {
    const range = selectedRange(text.current);
    if (document.querySelector("dialog[open]")) return;
    if (item.kind === "locus") toast(t("readerIsNote"));
    else if (range) askForComment(item, range);
    else toast(t("noteObstacle_unreadable"));
  }

  useLayoutEffect(() => {
    let isDragging = false;
    function follow(event: Event): void {
      if (event.type.startsWith("pointer")) {
        const isOnText = text.current?.contains(event.target as Node) ?? false;
        isDragging = event.type === "pointerdown" && isOnText;
      }
      const range = item.kind === "locus" ? undefined : selectedRange(text.current);
      const view = text.current?.closest(".reader")?.getBoundingClientRect();
      setState(range && view && { spot: isDragging ? undefined : spotFor(range, view) });
    }
    function saveOnKey(event: KeyboardEvent): void {
      const isTyping = (event.target as Element).matches(":read-write, select, dialog *");
      const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
      if (isTyping || !isPlain || letterOf(event) !== "N" || !selectedRange(text.current)) return;
      event.preventDefault();
      save();
    }
    async function saveIfOurs(name: unknown, tab?: chrome.tabs.Tab): Promise<void> {
      if (name === SAVE_SELECTION && tab?.id === (await chrome.tabs.getCurrent())?.id) save();
    }
    const onMenu = (click: chrome.contextMenus.OnClickData, tab?: chrome.tabs.Tab): unknown =>
      saveIfOurs(click.menuItemId, tab);

    const unmounted = new AbortController();
    const options = { capture: true, signal: unmounted.signal };
    const moves = ["selectionchange", "scroll", "resize", "pointerdown", "pointerup"];
    for (const type of [...moves, "pointercancel"]) addEventListener(type, follow, options);
    addEventListener("keydown", saveOnKey, options);
    chrome.commands.onCommand.addListener(saveIfOurs);
    chrome.contextMenus.onClicked.addListener(onMenu);
    return () => {
      unmounted.abort();
      chrome.commands.onCommand.removeListener(saveIfOurs);
      chrome.contextMenus.onClicked.removeListener(onMenu);
    };
  }, [item.url, item.title, item.kind]);

  const button = state?.spot && (
    <Button
      small
      class="selection-button"
      icon="locus"
      style={{ left: `${state.spot.left}px`, top: `${state.spot.top}px` }}
      onMouseDown={(event) => event.preventDefault()}
      onClick={save}
    >
      {t("noteSave")}
      <kbd aria-hidden>N</kbd>
    </Button>
  );
  return { save: state && save, button };
}
