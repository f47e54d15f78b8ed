// Offers by name what a restored backup holds that the person has forgotten since.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { FileReport, LeftOut } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import { Button, plural, TickList, usePaged } from "../kit/index.ts";
import { isWebUrl } from "../search/open.ts";
import { bringBack } from "./imports.ts";

function Choice({ index, items }: { index: number; items: LeftOut[] }): VNode {
  const byUrl = useMemo(() => new Map(items.map((item) => [item.url, item])), [items]);
  const paged = usePaged([...byUrl.keys()]);
  const [chosen, setChosen] = useState(new Set<string>());
  const [busy, setBusy] = useState(false);
  const ticked = chosen.intersection(byUrl);
  const rows = paged.shown
    .flatMap((url) => byUrl.get(url) ?? [])
    .map(({ url, title, kind }) => ({
      key: url,
      label: title || (isWebUrl(url) ? url : t("searchUntitled")),
      hint: [t(`searchKind_${kind}`), isWebUrl(url) && url].filter(Boolean).join(" · "),
    }));

  async function bring(): Promise<void> {
    setBusy(true);
    await bringBack(index, [...ticked]).finally(() => setBusy(false));
  }

  return (
    <section class="stack" aria-label={t("restoreForgottenSince")}>
      <p>{plural("restoreLeftOut", byUrl.size)}</p>
      <TickList {...{ paged, rows, ticked }} onChange={setChosen} />
      <div>
        <Button small busy={busy} disabled={ticked.size === 0} onClick={bring}>
          {ticked.size === 0 ? t("restoreBring") : plural("restoreBringCount", ticked.size)}
        </Button>
      </div>
    </section>
  );
}

/** For the backup at `index` of the report, once it has been read. */
export function LeftOutOffer({ file, index }: { file: FileReport; index: number }): VNode | null {
  const { value: items } = useRequest("leftOut", { file: index }, ({ type }) =>
    ["transfer", "changed"].includes(type),
  );
  if (items?.length) return <Choice index={index} items={items} />;
  // The names are never stored, so they went when the engine stopped.
  return items && file.forgotten > 0 ? <p class="muted">{t("restoreChooseAgain")}</p> : null;
}
