// The icon at the start of an item's row.

import type { VNode } from "preact";
import type { Item, Kind } from "../../generated/protocol.ts";
import { Icon, type IconName, useObservable } from "../kit/index.ts";
import { faviconUrl, hasFavicon } from "./favicons.ts";

export const KIND_ICONS: Record<Kind, IconName> = {
  page: "page",
  conversation: "chat",
  locus: "locus",
  visit: "globe",
};

type Pictured = Pick<Item, "url"> & { kind?: Kind };

/** The site's own icon, or else a tile in a colour that is always the same for that site. */
export function ItemIcon({ item }: { item: Pictured }): VNode {
  const cached = useObservable(hasFavicon(item.url));
  return (
    <span class="item-icon" data-kind={item.kind} aria-hidden="true">
      {cached && <img src={faviconUrl(item.url)} alt="" width={16} height={16} draggable={false} />}
      {cached === false && <Tile item={item} />}
    </span>
  );
}

function Tile({ item: { url, kind = "page" } }: { item: Pictured }): VNode {
  const site = URL.parse(url)?.hostname.replace(/^www\./, "");
  if (!site) return <Icon name={KIND_ICONS[kind]} />;
  const hue = [...site].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 359, 0);
  // The letter is drawn by the style sheet, so that it is no part of the row's text.
  const letter = kind === "conversation" ? undefined : site[0];
  return (
    <span class="site-tile" data-letter={letter} style={{ "--hue": String(hue) }}>
      {!letter && <Icon name="chat" size={12} />}
    </span>
  );
}
