// The foot of the overlay.

import type { VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { Button, IS_MAC, withPrimary } from "../kit/index.ts";
import type { Search } from "../search/index.ts";

/** What can be done with the selected hit, each with its key. */
export function Footer({ search, onInsert }: { search: Search; onInsert?: () => void }): VNode {
  const action = (label: string, key: string, run: () => void): VNode => (
    <Button small variant="ghost" disabled={!search.selected} onClick={run}>
      {t(label)}
      <kbd>{key}</kbd>
    </Button>
  );
  return (
    <div class="overlay-footer">
      <img src="icons/32.png" alt="" width={16} height={16} />
      <span class="grow truncate muted small">{t("appName")}</span>
      {onInsert && action("overlayInsert", IS_MAC ? "⌥↵" : "Alt+↵", onInsert)}
      {action("searchOpenReader", withPrimary("↵"), () => search.open(true))}
      {action("browseOpen", "↵", () => search.open(false))}
    </div>
  );
}
