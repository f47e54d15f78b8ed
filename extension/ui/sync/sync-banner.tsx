// The banner about a failing sync that every surface shows.

import type { VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { useSyncState } from "../hooks/index.ts";
import { Banner, Button } from "../kit/index.ts";
import { openApp } from "../search/open.ts";

const SETTINGS = "#settings/sync";

export function SyncBanner(): VNode | null {
  const { syncFailure } = useSyncState();
  // That screen says the same, beside the controls.
  if (!syncFailure || location.hash === SETTINGS) return null;
  const open = (
    <Button small onClick={() => openApp(SETTINGS)}>
      {t("syncOpen")}
    </Button>
  );
  return (
    <Banner tone="warning" actions={open}>
      {t("syncFailed", syncFailure)}
    </Banner>
  );
}
