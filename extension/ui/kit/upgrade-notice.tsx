// Says why nothing answers while the archive is brought to this release's format.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { onEngineEvent } from "../../shared/events.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { Progress } from "./feedback.tsx";

export function UpgradeNotice(): VNode | null {
  const [progress, setProgress] = useState(1);
  const upgrading = progress < 1;
  useLayoutEffect(
    () => onEngineEvent((event) => event.type === "upgrading" && setProgress(event.progress)),
    [],
  );
  useLayoutEffect(() => {
    // An upgrade that fails never reaches 1. Any answer means that it is over, and the view's own
    // requests say why. A search is the one request that every surface may make.
    const end = (): void => setProgress(1);
    if (upgrading) request("search", { query: "", limit: 1, mode: "words" }).then(end, end);
  }, [upgrading]);
  if (!upgrading) return null;
  return (
    <div class="upgrade-notice" role="status">
      <strong>{t("uiUpgrading")}</strong>
      <Progress label={t("uiUpgrading")} value={progress || undefined} />
      <p class="muted small">{t("uiUpgradingHint")}</p>
    </div>
  );
}
