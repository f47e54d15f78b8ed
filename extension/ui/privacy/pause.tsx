// The button that pauses and resumes saving.

import type { VNode } from "preact";
import { type Settings, UNTIL_RESUMED } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { configure } from "../hooks/index.ts";
import { Button, formatTime, MenuButton } from "../kit/index.ts";

const HOUR_MS = 3_600_000;

/** How long the pause lasts, or nothing while there is none. */
export function pauseEnd({ pausedUntil }: Settings): string | undefined {
  if (pausedUntil === null || pausedUntil <= Date.now()) return undefined;
  return pausedUntil >= UNTIL_RESUMED
    ? t("privacyUntilResumed")
    : t("privacyUntil", formatTime(pausedUntil));
}

export function PauseButton(props: { settings: Settings; compact?: boolean }): VNode {
  const { settings, compact } = props;
  if (pauseEnd(settings)) {
    return (
      <Button small={compact} icon="play" onClick={() => configure({ pausedUntil: null })}>
        {t("privacyResume")}
      </Button>
    );
  }
  const entries = [
    { label: t("privacyPauseHour"), run: () => configure({ pausedUntil: Date.now() + HOUR_MS }) },
    { label: t("privacyPauseUntilResumed"), run: () => configure({ pausedUntil: UNTIL_RESUMED }) },
  ];
  const label = t("privacyPause");
  const variant = compact ? "ghost" : "default";
  return (
    <MenuButton small={compact} icon="pause" {...{ label, entries, variant }}>
      {!compact && label}
    </MenuButton>
  );
}
