// What belongs beside an item: its links to and from chats, similar items, and those read with it.

import type { ComponentChildren, VNode } from "preact";
import type { Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import { Button, ErrorState, formatDate, formatTime, Loading } from "../kit/index.ts";
import { ItemIcon, readerRoute, siteOf, titleOf } from "../search/index.ts";
import { showInSitting } from "../timeline/show-in-sitting.ts";
import "./related.css";

export function Related({ id }: { id: number }): VNode {
  const { value, error, reload } = useRequest(
    "related",
    { id },
    (event) =>
      event.type === "changed" || (event.type === "progress" && event.status.pending === 0),
  );
  const dated = (items: Item[]): VNode[] =>
    items.map((item) => (
      <RelatedLink
        key={item.id}
        item={item}
        when={formatDate(item.seen.at(-1) ?? item.firstSeen)}
      />
    ));
  return (
    <aside class="related" aria-label={t("readerRelated")}>
      {error && <ErrorState error={error} onRetry={reload} />}
      {!value && !error && <Loading rows={3} />}
      {value && (
        <>
          {value.linked.length > 0 && (
            <RelatedList title={t("relatedLinked")} links={dated(value.linked)} />
          )}
          {value.mentionedIn.length > 0 && (
            <RelatedList title={t("relatedMentionedIn")} links={dated(value.mentionedIn)} />
          )}
          <RelatedList title={t("readerSimilar")} links={dated(value.similar)} />
          <RelatedList
            title={t("readerNearby")}
            links={value.nearby.map(({ item, time }) => (
              <RelatedLink key={item.id} item={item} when={formatTime(time)} />
            ))}
          >
            <Button small variant="ghost" icon="clock" onClick={() => showInSitting({ id })}>
              {t("timelineShowInSitting")}
            </Button>
          </RelatedList>
        </>
      )}
    </aside>
  );
}

interface RelatedListProps {
  title: string;
  links: VNode[];
  children?: ComponentChildren;
}

function RelatedList({ title, links, children }: RelatedListProps): VNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {links.length === 0 && <p class="muted small">{t("readerNoneRelated")}</p>}
      {links}
      {children}
    </section>
  );
}

function RelatedLink({ item, when }: { item: Item; when: string }): VNode {
  return (
    <a href={readerRoute(item.id)}>
      <ItemIcon item={item} />
      <bdi class="truncate">{titleOf(item)}</bdi>
      <span class="related-facts muted small">
        <span class="truncate">{siteOf(item)}</span>
        <span>{when}</span>
      </span>
    </a>
  );
}
