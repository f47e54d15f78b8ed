// Items to tick, each with its site and date. They may be in the Trash.

import type { VNode } from "preact";
import type { Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import { formatDate, TickList, type Ticks, usePaged } from "../kit/index.ts";
import { siteOf, titleOf } from "../search/index.ts";

interface ItemTicksProps extends Ticks<number> {
  ids: number[];
  /** What else to say of an item. `false` is left out. */
  remarks?: (item: Item) => (string | false)[];
}

export function ItemTicks({ ids, remarks, ...ticks }: ItemTicksProps): VNode {
  const paged = usePaged(ids);
  const { value: items = [] } = useRequest("items", { ids: paged.shown, trashed: true });
  const onPage = new Set(paged.shown);
  const rows = items
    .filter(({ id }) => onPage.has(id))
    .map((item) => {
      const hints = [
        siteOf(item),
        formatDate(item.seen.at(-1) ?? item.firstSeen),
        item.places.length > 1 && t("privacyInProjects", item.places.length),
        ...(remarks?.(item) ?? []),
      ];
      return { key: item.id, label: titleOf(item), hint: hints.filter(Boolean).join(" · ") };
    });
  return <TickList paged={paged} rows={rows} {...ticks} />;
}
