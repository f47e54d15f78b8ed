// Similar items, and those read around the same time.

import type { VNode } from "preact";
import type { Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import { ErrorState, formatDate, Loading } from "../kit/index.ts";
import { ItemIcon, readerRoute, siteOf, titleOf } from "../search/index.ts";

export function Related({ id }: { id: number }): VNode {
  const { value, error, reload } = useRequest(
    "related",
    { id },
    (event) =>
      event.type === "changed" || (event.type === "progress" && event.status.pending === 0),
  );
  return (
    <aside class="related" aria-label={t("readerRelated")}>
      {error && <ErrorState error={error} onRetry={reload} />}
      {!value && !error && <Loading rows={3} />}
      {value && <RelatedList title={t("readerSimilar")} items={value.similar} />}
      {value && <RelatedList title={t("readerNearby")} items={value.nearby} />}
    </aside>
  );
}

function RelatedList({ title, items }: { title: string; items: Item[] }): VNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {items.length === 0 && <p class="muted small">{t("readerNoneRelated")}</p>}
      {items.map((item) => (
        <a key={item.id} href={readerRoute(item.id)}>
          <ItemIcon item={item} />
          <bdi class="truncate">{titleOf(item)}</bdi>
          <span class="truncate muted small">
            {siteOf(item)} · {formatDate(item.seen.at(-1) ?? item.firstSeen)}
          </span>
        </a>
      ))}
    </section>
  );
}
