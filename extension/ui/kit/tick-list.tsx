// A list to tick before a bulk action. It may name a whole archive, so it shows a page at a time.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { Button, IconButton } from "./button.tsx";
import { Checkbox } from "./fields.tsx";

const PAGE_ROWS = 100;

export interface Paged<Key> {
  all: Key[];
  shown: Key[];
  /** Where `shown` starts in `all`. */
  first: number;
  turnTo: (first: number) => void;
}

export function usePaged<Key>(all: Key[]): Paged<Key> {
  const [wanted, turnTo] = useState(0);
  const lastPage = Math.max(0, Math.ceil(all.length / PAGE_ROWS) - 1);
  const first = Math.min(wanted, lastPage * PAGE_ROWS);
  return { all, first, turnTo, shown: all.slice(first, first + PAGE_ROWS) };
}

export interface Ticks<Key> {
  ticked: ReadonlySet<Key>;
  onChange: (ticked: Set<Key>) => void;
}

interface TickListProps<Key> extends Ticks<Key> {
  paged: Paged<Key>;
  /** Those of the page on show that have loaded. */
  rows: { key: Key; label: string; hint: string }[];
}

function Pager({ all, shown, first, turnTo }: Paged<unknown>): VNode {
  const end = first + shown.length;
  return (
    <>
      <span class="muted small">
        {(first + 1).toLocaleString()}–{end.toLocaleString()}
      </span>
      <IconButton
        small
        icon="chevronLeft"
        label={t("uiPreviousPage")}
        disabled={first === 0}
        onClick={() => turnTo(first - PAGE_ROWS)}
      />
      <IconButton
        small
        icon="chevronRight"
        label={t("uiNextPage")}
        disabled={end === all.length}
        onClick={() => turnTo(end)}
      />
    </>
  );
}

export function TickList<Key>({ paged, rows, ticked, onChange }: TickListProps<Key>): VNode {
  const { all, shown, first } = paged;
  const allTicked = ticked.size === all.length;
  return (
    <div class="tick-list">
      <div class="cluster">
        <span class="grow muted" role="status">
          {t("uiTicked", ticked.size.toLocaleString(), all.length.toLocaleString())}
        </span>
        <Button small variant="ghost" onClick={() => onChange(new Set(allTicked ? [] : all))}>
          {t(allTicked ? "uiTickNone" : "uiTickAll")}
        </Button>
        {shown.length < all.length && <Pager {...paged} />}
      </div>
      <ul key={first} style={{ "--rows": Math.min(all.length, PAGE_ROWS) }}>
        {rows.map(({ key, label, hint }) => (
          <li key={key}>
            <Checkbox
              label={label}
              hint={hint}
              checked={ticked.has(key)}
              onChange={() => onChange(ticked.symmetricDifference(new Set([key])))}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}
