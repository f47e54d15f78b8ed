// The strip of actions under the list.

import type { ComponentChildren, VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { CONTEXT_KEY, CopyAsContext } from "../context/index.ts";
import { Button, Icon, IconButton, plural, withPrimary } from "../kit/index.ts";
import { editTags } from "../library/item-actions.tsx";
import { PreviewButton } from "../preview/index.ts";
import type { Browser } from "./use-browser.ts";

interface ActionBarProps {
  browser: Browser;
  /** Shown at the start while nothing is typed or ticked. */
  idle?: ComponentChildren;
  /** Shown at the end while nothing is ticked. */
  children?: ComponentChildren;
}

/** The strip under the list: what can be done now, with the keys that do it. */
export function ActionBar({ browser, idle, children }: ActionBarProps): VNode {
  const { selection, list } = browser;
  const { ids } = selection.target;
  const ticking = ids.length > 0;
  return (
    <div class="action-bar" data-ticking={ticking || undefined}>
      <div class="action-bar-start">
        {ticking ? (
          <>
            <IconButton
              small
              icon="close"
              label={t("browseClearSelection")}
              onClick={selection.clear}
            />
            <strong role="status">{plural("browseSelected", ids.length)}</strong>
          </>
        ) : browser.searching ? (
          <SearchDeeper browser={browser} />
        ) : (
          idle
        )}
      </div>
      {!ticking && list.count > 0 && <PreviewButton {...browser.preview} />}
      {ticking && browser.context && (
        <CopyAsContext source={browser.context} title={`${t("contextCopy")} (${CONTEXT_KEY})`} />
      )}
      {ticking && (
        <Button small variant="ghost" icon="tag" onClick={() => editTags(ids)}>
          {t("libraryTags")}
        </Button>
      )}
      {(ticking || list.count > 0) && (
        <Button
          small
          variant="ghost"
          aria-haspopup="menu"
          onClick={(event) => selection.showActions(event.currentTarget)}
        >
          {t("searchActions")}
          <kbd>{withPrimary("K")}</kbd>
        </Button>
      )}
      {!ticking && children}
    </div>
  );
}

function SearchDeeper({ browser: { search, searchDeeper } }: { browser: Browser }): VNode | null {
  const running = search.deep && search.busy;
  if (searchDeeper || running) {
    return (
      <Button small variant="ghost" icon="sparkle" busy={running} onClick={searchDeeper}>
        {t("browseDeeper")}
        <kbd aria-hidden>⇧↵</kbd>
      </Button>
    );
  }
  if (!search.deep || search.error || search.results?.problem) return null;
  return (
    <span class="action-bar-note" role="status">
      <Icon name="check" size={14} />
      {t("browseDeeperDone")}
    </span>
  );
}
