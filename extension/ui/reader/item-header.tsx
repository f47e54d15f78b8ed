// An item's title, origin and labels, above its text.

import type { ComponentChildren, VNode } from "preact";
import { type Item, MAX_TEXT_CHARS } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Banner, Button, formatDateTime } from "../kit/index.ts";
import { editTags } from "../library/item-actions.tsx";
import { Labels } from "../library/labels.tsx";
import type { Shelves } from "../library/use-library.ts";
import { ItemIcon, isWebUrl, siteOf, titleOf } from "../search/index.ts";

function when({ notices, firstSeen, seen }: Item): string {
  if (notices.includes("undated")) return t("searchFirstSeen", formatDateTime(firstSeen));
  const last = formatDateTime(seen.at(-1) ?? firstSeen);
  return seen.length > 1 ? `${last} · ${t("readerDaysSeen", seen.length)}` : last;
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
      {source && isWebUrl(source.url) && (
        <p class="muted truncate">
          {t("readerSource")}{" "}
          <a href={source.url} target="_blank" rel="noreferrer">
            <bdi>{source.title || source.url}</bdi>
          </a>
        </p>
      )}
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
