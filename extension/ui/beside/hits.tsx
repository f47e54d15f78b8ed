// The archive's good hits for a web search.
//
// A page can see its tab lose the focus. So with hits or without, the frame is one stop for the Tab
// key, and every click and Enter opens a tab.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Hit, Mode } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import { formatDate, hasPrimary, Icon, Loading } from "../kit/index.ts";
import {
  appUrl,
  type Cursor,
  ItemIcon,
  Marked,
  openHit,
  route,
  rowId,
  siteOf,
  steer,
  titleOf,
} from "../search/index.ts";

const SHOWN = 4;

export function Hits({ query, mode }: { query: string; mode: Mode }): VNode {
  const { value, error, reload } = useRequest(
    "search",
    { query, mode, limit: SHOWN },
    (event) => event.type === "changed" && !document.hidden,
  );
  useEffect(() => {
    if (value?.late) reload();
  }, [value]);
  const hits = value?.hits.filter(({ weak, foundBy }) => foundBy && !weak) ?? [];
  const [chosen, select] = useState(0);
  const index = Math.min(chosen, hits.length);

  function open(at: number, inReader: boolean): void {
    const hit = hits[at];
    if (hit) void openHit(hit, query, inReader);
    else window.open(appUrl(route("search", { q: query, scope: "all" })), "_blank", "noopener");
  }

  function onClick(event: MouseEvent): void {
    const at = (event.target as Element).closest<HTMLElement>("[data-at]")?.dataset.at;
    open(Number(at), hasPrimary(event));
  }

  const count = hits.length + 1;
  const cursor: Cursor = { count, index, select, open: (inReader) => open(index, inReader) };
  const option = (at: number): object => ({
    id: rowId(at),
    role: "option",
    "aria-selected": at === index,
    "data-at": at,
  });
  const isFinal = value && !value.late;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the list box takes the keys
    <main onClick={onClick}>
      {hits.length === 0 && (
        <div class="beside-note muted" role="status">
          {error?.message ?? (isFinal ? t("besideNothing") : <Loading rows={3} />)}
        </div>
      )}
      <div
        class="beside-list"
        role="listbox"
        tabIndex={0}
        aria-label={t("besideTitle")}
        aria-activedescendant={rowId(index)}
        onKeyDown={(event) => steer(cursor, event)}
      >
        {hits.map((hit, at) => (
          <div key={hit.id} class="beside-hit" {...option(at)}>
            <Summary hit={hit} />
          </div>
        ))}
        <div class="beside-all" {...option(hits.length)}>
          <img src="icons/32.png" alt="" width={16} height={16} draggable={false} />
          <span class="grow">{t("besideAll")}</span>
          <Icon name="expand" size={13} />
        </div>
      </div>
    </main>
  );
}

function Summary({ hit }: { hit: Hit }): VNode {
  return (
    <>
      <ItemIcon item={hit} />
      <bdi class="truncate">
        <Marked text={titleOf(hit)} marks={hit.titleMarks} />
      </bdi>
      <span class="beside-facts muted small">
        <span class="truncate">{siteOf(hit)}</span>
        {formatDate(hit.seenAt)}
      </span>
    </>
  );
}
