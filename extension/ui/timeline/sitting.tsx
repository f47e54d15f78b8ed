// A sitting's heading, and what can be done with a sitting.

import type { VNode } from "preact";
import type { Item, Sitting } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { copyAsContext } from "../context/index.ts";
import { Button, formatTimes, type MenuItem } from "../kit/index.ts";
import type { TimelineView } from "./pages.ts";
import { reopen } from "./reopen.tsx";

/** A tab group's label takes room from the tabs. */
const GROUP_NAME = /^.{0,30}(?=\s|$)|^.{30}/u;

export function sittingName({ topics }: Sitting): string {
  return topics.join(" · ") || t("timelineSitting");
}

export function sittingActions(sitting: Sitting, view: TimelineView): MenuItem[] {
  const listed = (): Promise<Item[]> => request("sittingItems", { ...view, time: sitting.start });
  const name = sitting.topics[0]?.match(GROUP_NAME)?.[0] ?? t("timelineSitting");
  return [
    { label: t("timelineReopen"), icon: "external", run: () => reopen(listed(), name) },
    {
      label: t("contextCopy"),
      icon: "copy",
      run: () => copyAsContext(async () => ({ urls: (await listed()).map(({ url }) => url) })),
    },
  ];
}

/** Like a row's, its buttons are for the pointer. Each row's menu has the same actions. */
export function SittingHeading(props: { sitting: Sitting; view: TimelineView }): VNode {
  const { sitting, view } = props;
  return (
    <div class="sitting-heading" aria-hidden="true">
      <bdi class="sitting-name truncate" title={sittingName(sitting)}>
        {sittingName(sitting)}
      </bdi>
      <span class="sitting-times">{formatTimes(sitting.start, sitting.end)}</span>
      <span class="sitting-actions">
        {sittingActions(sitting, view).map(({ label, icon, run }) => (
          <Button
            key={label}
            small
            variant="ghost"
            icon={icon}
            title={label}
            tabIndex={-1}
            onMouseDown={(event) => event.preventDefault()}
            onClick={(event) => event.detail < 2 && run?.()}
          >
            <span>{label}</span>
          </Button>
        ))}
      </span>
    </div>
  );
}
