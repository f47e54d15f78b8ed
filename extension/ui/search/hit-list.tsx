// The list of a search's hits.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Hit } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import {
  Badge,
  Banner,
  Button,
  EmptyState,
  ErrorState,
  formatDate,
  Icon,
  Loading,
  plural,
} from "../kit/index.ts";
import { LIST_ID, rowId, steer } from "./cursor.ts";
import { Excerpt } from "./excerpt.tsx";
import { HitCount } from "./hit-count.tsx";
import { Marked } from "./marked.tsx";
import { Row, type RowTicks, type RowTools, siteOf, titleOf } from "./row.tsx";
import type { Search } from "./use-search.ts";

interface HitListProps {
  search: Search;
  tools?: RowTicks & Partial<RowTools>;
  /** Buttons beside the count, for all of the good hits. */
  actions?: ComponentChildren;
  /** Shown when the search has finished with no hit. */
  empty?: ComponentChildren;
}

/** The hits, or the loading, empty or failed state that stands in for them. */
export function HitList({ search, tools, actions, empty }: HitListProps): VNode {
  const { hits, index, error, query } = search;
  const list = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(innerWidth);
  useLayoutEffect(() => {
    function fit(): void {
      if (!list.current) return;
      list.current.children[index]?.scrollIntoView({ block: "nearest" });
      setWidth(list.current.clientWidth);
    }
    fit();
    // Opening the preview changes the room that the list has.
    const resizing = new ResizeObserver(fit);
    if (list.current?.parentElement) resizing.observe(list.current.parentElement);
    return () => resizing.disconnect();
  }, [index, query, hits.length > 0]);

  if (hits.length === 0) {
    if (error) return <ErrorState error={error} onRetry={search.retry} />;
    if (search.busy && search.results?.late) {
      return <EmptyState title={t("searchLate")}>{t("searchLateHint")}</EmptyState>;
    }
    if (search.busy) return <Loading />;
    return (
      <>{empty ?? <EmptyState title={t("searchNoHits")}>{t("searchNoHitsHint")}</EmptyState>}</>
    );
  }
  const problem = error ?? search.results?.problem;
  return (
    <>
      {problem && <Banner tone="warning">{t("searchPartial", problem.message)}</Banner>}
      {!search.busy && hits.every((hit) => hit.weak) && <Banner>{t("searchNoneGood")}</Banner>}
      <HitCount search={search}>{actions}</HitCount>
      <div
        ref={list}
        id={LIST_ID}
        class="hit-list"
        role="listbox"
        tabIndex={0}
        aria-label={t("searchResults")}
        aria-busy={search.busy}
        aria-activedescendant={rowId(index)}
        onKeyDown={(event) => steer(search, event)}
      >
        {hits.map((hit, at) => (
          <Row
            key={hit.id}
            item={hit}
            index={at}
            cursor={search}
            tools={tools}
            onOpen={(inReader) => search.openHit(hit, inReader)}
          >
            <HitSummary hit={hit} width={width}>
              {tools?.labels?.(hit)}
            </HitSummary>
          </Row>
        ))}
      </div>
      {search.folded > 0 && (
        <Button
          class="folded-hits"
          small
          variant="ghost"
          icon="chevronDown"
          // The button goes when it is pressed, so the search box keeps the focus.
          onMouseDown={(event) => event.preventDefault()}
          onClick={search.unfold}
        >
          {plural("searchFolded", search.folded)}
        </Button>
      )}
    </>
  );
}

/** Words that matched are marked in the row, so only the other hits need a sign. */
function FoundSign({ hit: { weak, foundBy } }: { hit: Hit }): VNode | null {
  if (!weak && foundBy !== "meaning") return null;
  return (
    <span class="found-by" title={t(weak ? "searchWeakHint" : "searchFoundHint_meaning")}>
      {!weak && <Icon name="sparkle" size={11} />}
      <span class="visually-hidden">{t(weak ? "searchWeak" : "searchFound_meaning")}</span>
    </span>
  );
}

export function copyLabel(time: number): string {
  return time > 0 ? t("searchInCopy", formatDate(time)) : t("searchInUndatedCopy");
}

function HitSummary(props: { hit: Hit; width: number; children: ComponentChildren }): VNode {
  const { hit, width, children } = props;
  const copy = hit.passage?.copy;
  const undated = hit.notices.includes("undated");
  const date = formatDate(undated ? hit.firstSeen : hit.seenAt);
  return (
    <span class="row-body" data-weak={hit.weak || undefined}>
      <span class="row-line">
        <bdi class="row-title truncate">
          <Marked text={titleOf(hit)} marks={hit.titleMarks} />
        </bdi>
        <FoundSign hit={hit} />
        <span class="row-date">{undated ? t("searchFirstSeen", date) : date}</span>
      </span>
      <span class="row-excerpt">
        <span class="row-site">{siteOf(hit)}</span>
        {copy && <Badge icon="clock">{copyLabel(copy.time)}</Badge>}
        <Excerpt hit={hit} width={width} />
      </span>
      <span class="row-labels">{children}</span>
    </span>
  );
}
