// An item's title, origin and labels, above its text.

import type { ComponentChildren, VNode } from "preact";
import { type Item, type Link, MAX_TEXT_CHARS } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import { Banner, Button, formatDateTime } from "../kit/index.ts";
import { editTags } from "../library/item-actions.tsx";
import { Labels } from "../library/labels.tsx";
import type { Shelves } from "../library/use-library.ts";
import { ItemIcon, isWebUrl, readerRoute, siteOf, titleOf } from "../search/index.ts";

function when({ notices, firstSeen, seen }: Item): string {
  if (notices.includes("undated")) return t("searchFirstSeen", formatDateTime(firstSeen));
  const last = formatDateTime(seen.at(-1) ?? firstSeen);
  return seen.length > 1 ? `${last} · ${t("readerDaysSeen", seen.length)}` : last;
}

/** What a note was saved from, and the stored copy of that if there is one. */
function Source({ url, title }: Link): VNode {
  const stored = useRequest("pageState", { url }).value?.item;
  return (
    <p class="item-source muted">
      <span class="truncate">
        {t("readerSource")}{" "}
        <a href={url} target="_blank" rel="noreferrer">
          <bdi>{title || url}</bdi>
        </a>
      </span>
      {stored && stored.kind !== "visit" && <a href={readerRoute(stored.id)}>{t("readerCopy")}</a>}
    </p>
  );
}

interface ItemHeaderProps {
  item: Item;
  shelves: Shelves;
  children?: ComponentChildren;
}

export function ItemHeader({ item, shelves, children }: ItemHeaderProps): VNode {
  const { source } = item;
  return (
    <div class="item-header">
      <p class="item-origin muted">
        <ItemIcon item={item} />
        <span class="row-site truncate" title={item.url}>
          {siteOf(item)}
        </span>
        <span>{when(item)}</span>
      </p>
      <h1 dir="auto">{titleOf(item)}</h1>
      {source && isWebUrl(source.url) && <Source {...source} />}
      <div class="cluster item-labels">
        <Labels item={item} shelves={shelves} />
        <Button small variant="ghost" icon="tag" onClick={() => editTags([item.id])}>
          {t(item.tags.length > 0 ? "readerEditTags" : "readerAddTags")}
        </Button>
      </div>
      {item.notices
        .filter((notice) => notice !== "undated")
        .map((notice) => (
          <Banner key={notice} tone="warning">
            {t(`readerNotice_${notice}`, MAX_TEXT_CHARS.toLocaleString())}
          </Banner>
        ))}
      {children}
    </div>
  );
}
