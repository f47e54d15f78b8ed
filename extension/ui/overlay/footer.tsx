// The foot of the overlay.

import type { VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { CONTEXT_KEY, SIZE_NAMES, type Size, sizeLimit } from "../context/index.ts";
import { Button, IconButton, MenuButton, plural, withPrimary } from "../kit/index.ts";
import { PreviewButton, type PreviewSwitch } from "../preview/index.ts";
import type { Search, Ticks } from "../search/index.ts";

interface FooterProps {
  search: Search;
  ticks: Ticks;
  preview: PreviewSwitch;
  /** Puts the ticked hits, or else the selected one, in the chat box or on the clipboard. */
  onUse: () => void;
  /** Absent where there is no chat box. */
  insertion?: { size: Size; onSize: (size: Size) => void };
}

/** What can be done with the selected hit or the ticked ones, each with its key. */
export function Footer({ search, ticks, preview, onUse, insertion }: FooterProps): VNode {
  const ticked = ticks.ticked.size;
  const action = (label: string, key: string, run: () => void, rank?: string): VNode => (
    <Button small variant="ghost" class={rank} disabled={!search.selected} onClick={run}>
      {t(label)}
      <kbd>{key}</kbd>
    </Button>
  );
  const sizes = SIZE_NAMES.map((size) => ({
    label: t(`contextSize_${size}`),
    hint: sizeLimit(size),
    checked: size === insertion?.size,
    run: () => insertion?.onSize(size),
  }));
  return (
    <div class="overlay-footer" data-ticking={ticked > 0 || undefined}>
      {ticked > 0 ? (
        <>
          <IconButton small icon="close" label={t("browseClearSelection")} onClick={ticks.clear} />
          <strong class="grow truncate small" role="status">
            {plural("browseSelected", ticked)}
          </strong>
        </>
      ) : (
        <>
          <img src="icons/32.png" alt="" width={16} height={16} />
          <span class="grow truncate muted small">
            <span class="if-roomy">{t("appName")}</span>
          </span>
        </>
      )}
      <PreviewButton {...preview} />
      {insertion && (
        <MenuButton small label={t("overlaySize")} entries={sizes}>
          {t(`contextSize_${insertion.size}`)}
        </MenuButton>
      )}
      {action(insertion ? "overlayInsert" : "contextCopy", CONTEXT_KEY, onUse)}
      {ticked === 0 &&
        action("searchOpenReader", withPrimary("↵"), () => search.open(true), "if-roomy")}
      {ticked === 0 && action("browseOpen", "↵", () => search.open(false))}
    </div>
  );
}
