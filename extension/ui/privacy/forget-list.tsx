// The list to tick before a bulk forget. It may name a whole archive, so rows load a page at a time.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ForgetCandidate } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import { Button, Checkbox, formatDate } from "../kit/index.ts";

const PAGE_ROWS = 100;

interface ForgetListProps {
  candidates: ForgetCandidate[];
  ticked: ReadonlySet<number>;
  onChange: (ticked: Set<number>) => void;
}

export function ForgetList({ candidates, ticked, onChange }: ForgetListProps): VNode {
  const [rows, setRows] = useState(PAGE_ROWS);
  const shown = candidates.slice(0, rows);
  const { value: items = [] } = useRequest("items", { ids: shown.map(({ id }) => id) });
  const byMeaning = new Set(shown.filter((row) => !row.ticked).map(({ id }) => id));
  const all = ticked.size === candidates.length;

  function toggle(id: number): void {
    const next = new Set(ticked);
    if (!next.delete(id)) next.add(id);
    onChange(next);
  }

  return (
    <div class="forget-list">
      <div class="cluster">
        <span class="grow muted" role="status">
          {t("privacyTicked", ticked.size.toLocaleString(), candidates.length.toLocaleString())}
        </span>
        <Button
          small
          variant="ghost"
          onClick={() => onChange(new Set(all ? [] : candidates.map(({ id }) => id)))}
        >
          {t(all ? "privacyTickNone" : "privacyTickAll")}
        </Button>
      </div>
      <ul style={{ "--rows": shown.length }}>
        {items.map(({ id, title, url, site, seen, firstSeen }) => {
          const why = byMeaning.has(id) && t("privacyByMeaning");
          const hint = [site, formatDate(seen.at(-1) ?? firstSeen), why].filter(Boolean);
          return (
            <li key={id}>
              <Checkbox
                label={title || url}
                hint={hint.join(" · ")}
                checked={ticked.has(id)}
                onChange={() => toggle(id)}
              />
            </li>
          );
        })}
        {rows < candidates.length && (
          <li>
            <Button small onClick={() => setRows(rows + PAGE_ROWS)}>
              {t("privacyShowMore", (candidates.length - rows).toLocaleString())}
            </Button>
          </li>
        )}
      </ul>
    </div>
  );
}
