// The line above a search's hits: how many there are, and how they were found.

import type { ComponentChildren, VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { Icon, plural } from "../kit/index.ts";
import { good } from "./fetch-hits.ts";
import type { Search } from "./use-search.ts";

export function HitCount(props: { search: Search; children?: ComponentChildren }): VNode {
  const { query, hits, total, busy } = props.search;
  if (query.trim() === "") return <div class="hit-count">{t("searchRecent")}</div>;
  const { count, capped } = total;
  const weak = hits.length - good(hits).length;
  const counts = [
    capped
      ? t("searchCountMore", count.toLocaleString())
      : count > 0 && plural("searchCount", count),
    weak > 0 && plural("searchCountWeak", weak),
  ];
  return (
    <div class="hit-count">
      <span class="truncate" role="status" aria-busy={busy}>
        {counts.filter(Boolean).join(" · ")}
      </span>
      {good(hits).some((hit) => hit.foundBy === "meaning") && (
        <span class="hit-legend" title={t("searchFoundHint_meaning")} aria-hidden="true">
          <Icon name="sparkle" size={11} />
          {t("searchByMeaning")}
        </span>
      )}
      <span class="grow" />
      {count > 0 && props.children}
    </div>
  );
}
