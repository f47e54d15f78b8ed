// The list of a search's hits.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FoundBy, Hit } from "../../generated/protocol.ts";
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
import { Marked } from "./marked.tsx";
import { Row, type RowTools, siteOf, titleOf } from "./row.tsx";
import type { Search } from "./use-search.ts";

interface HitListProps {
  search: Search;
  tools?: RowTools;
  /** Shown when the search has finished with no hit. */
  empty?: ComponentChildren;
}

/** The hits, or the loading, empty or failed state that stands in for them. */
export function HitList({ search, tools, empty }: HitListProps): VNode {
  const { hits, index, error, query } = search;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.children[index]?.scrollIntoView({ block: "nearest" });
  }, [index, query]);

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
            <HitSummary hit={hit}>{tools?.labels(hit)}</HitSummary>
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
      <span class="visually-hidden" role="status">
        {!search.busy && plural("searchCount", hits.length)}
      </span>
    </>
  );
}

function FoundByLabel({ by }: { by: FoundBy }): VNode {
  return (
    <span class="found-by" data-by={by} title={t(`searchFoundHint_${by}`)}>
      {by !== "meaning" && <Icon name="letters" size={13} />}
      {by !== "words" && <Icon name="sparkle" size={11} />}
      <span>{t(`searchFound_${by}`)}</span>
    </span>
  );
}

function copyLabel(time: number): string {
  return time > 0 ? t("searchInCopy", formatDate(time)) : t("searchInUndatedCopy");
}

function HitSummary({ hit, children }: { hit: Hit; children: ComponentChildren }): VNode {
  const copy = hit.passage?.copy;
  const undated = hit.notices.includes("undated");
  const date = formatDate(undated ? hit.firstSeen : hit.seenAt);
  return (
    <span class="row-body">
      <span class="row-line">
        <bdi class="row-title truncate">
          <Marked text={titleOf(hit)} marks={hit.titleMarks} />
        </bdi>
        {hit.weak && <Badge>{t("searchWeak")}</Badge>}
        {hit.foundBy && <FoundByLabel by={hit.foundBy} />}
        <span class="row-date">{undated ? t("searchFirstSeen", date) : date}</span>
      </span>
      <span class="row-excerpt">
        <span class="row-site">{siteOf(hit)}</span>
        {copy && <Badge icon="clock">{copyLabel(copy.time)}</Badge>}
        {children}
        <Excerpt hit={hit} />
      </span>
    </span>
  );
}
