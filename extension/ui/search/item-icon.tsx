import type { VNode } from "preact";
import type { Item, Kind } from "../../generated/protocol.ts";
import { Icon, type IconName } from "../kit/index.ts";
import { isWebUrl } from "./open.ts";

export const KIND_ICONS: Record<Kind, IconName> = {
  page: "page",
  conversation: "chat",
  locus: "locus",
  visit: "globe",
};

// Firefox has no way to read its icon cache.
const HAS_FAVICONS = chrome.runtime.getManifest().permissions?.includes("favicon");

/** The site's icon from the browser's own cache, never from the network. */
export function ItemIcon({ item }: { item: Pick<Item, "url"> & { kind?: Kind } }): VNode {
  const cached = `/_favicon/?size=32&pageUrl=${encodeURIComponent(item.url)}`;
  return (
    <span class="item-icon" data-kind={item.kind}>
      {HAS_FAVICONS && isWebUrl(item.url) ? (
        <img src={cached} alt="" width={16} height={16} draggable={false} />
      ) : (
        <Icon name={KIND_ICONS[item.kind ?? "page"]} />
      )}
    </span>
  );
}
