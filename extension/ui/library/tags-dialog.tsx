// The dialog behind "Tags…".

import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import type { Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { codedError } from "../../shared/messages.ts";
import { useRequest } from "../hooks/index.ts";
import { Banner, Button, Dialog, Icon, plural, TextInput } from "../kit/index.ts";
import { steer } from "../search/index.ts";
import { setTag } from "./shelf-actions.ts";
import "./library.css";

const MOST_OFFERED = 50;

/** Tags that hold what was typed, those that start with it first, and then a new one. */
function completions(known: string[], typed: string): string[] {
  const sought = typed.toLowerCase();
  const rank = (name: string): number =>
    Number(name.toLowerCase() !== sought) + Number(!name.toLowerCase().startsWith(sought));
  const matching = known
    .filter((name) => name.toLowerCase().includes(sought))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_OFFERED);
  return typed === "" || matching[0]?.toLowerCase() === sought ? matching : [...matching, typed];
}

function heldBy(items: Item[], tag: string): boolean | "mixed" {
  const isIt = (own: string): boolean => own.toLowerCase() === tag.toLowerCase();
  const holders = items.filter((item) => item.tags.some(isIt)).length;
  return holders > 0 && (holders === items.length || "mixed");
}

/** Adds and removes the tags of one item or several. Each change is saved as it is made. */
export function TagsDialog({ ids, onClose }: { ids: number[]; onClose: () => void }): VNode {
  const listId = useId();
  const [typed, setTyped] = useState("");
  const [index, setIndex] = useState(-1);
  const [failure, setFailure] = useState<string>();
  const library = useRequest("library", {});
  const { value: items = [], error } = useRequest("items", { ids });
  // In name order, so that a row stays where it is when its count changes.
  const known = (library.value?.tags ?? []).map(({ name }) => name);
  known.sort((a, b) => a.localeCompare(b));
  const offered = typed.trim() === "" ? known : completions(known, typed.trim());
  const problem = failure ?? (error ?? library.error)?.message;

  function type(text: string): void {
    setTyped(text);
    setIndex(text.trim() === "" ? -1 : 0);
  }

  function toggle(tag: string): void {
    if (typed !== "") type("");
    setTag(ids, tag, heldBy(items, tag) !== true).then(
      () => setFailure(undefined),
      (refusal) => setFailure(codedError(refusal).message),
    );
  }

  function select(row: number): void {
    setIndex(row);
    document.getElementById(`${listId}-${row}`)?.scrollIntoView({ block: "nearest" });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const chosen = offered[index];
    const open = (): void => (chosen === undefined ? onClose() : toggle(chosen));
    steer({ count: offered.length, index, select, open }, event);
  }

  return (
    <Dialog
      title={plural("libraryTagsOf", ids.length)}
      onClose={onClose}
      actions={<Button onClick={onClose}>{t("libraryDone")}</Button>}
    >
      <TextInput
        role="combobox"
        value={typed}
        placeholder={t("libraryTagPlaceholder")}
        aria-label={t("libraryTagPlaceholder")}
        aria-expanded={offered.length > 0}
        aria-controls={listId}
        aria-activedescendant={offered[index] && `${listId}-${index}`}
        onInput={type}
        onKeyDown={onKeyDown}
      />
      <div class="tag-choices">
        {offered.length === 0 && <p class="muted">{t("libraryNoTags")}</p>}
        <div id={listId} role="listbox" aria-label={t("libraryTags")} hidden={offered.length === 0}>
          {offered.map((tag, row) => {
            const held = heldBy(items, tag);
            return (
              <button
                key={tag}
                id={`${listId}-${row}`}
                type="button"
                role="option"
                aria-selected={row === index}
                aria-checked={held === true}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => toggle(tag)}
              >
                <Icon name={known.includes(tag) ? "tag" : "plus"} />
                <bdi class="grow truncate">
                  {known.includes(tag) ? tag : t("libraryCreateTag", tag)}
                </bdi>
                {held === "mixed" && <span class="muted small">{t("libraryOnSome")}</span>}
                {held === true && <Icon name="check" />}
              </button>
            );
          })}
        </div>
      </div>
      {problem && <Banner tone="danger">{problem}</Banner>}
    </Dialog>
  );
}
