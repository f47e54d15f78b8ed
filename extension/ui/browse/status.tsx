// What the engine is doing in the background, and what has gone wrong there.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ArchiveStatus } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { configure, useEngineEvent, useRequest, useSettings } from "../hooks/index.ts";
import { Banner, Button, Progress, showError } from "../kit/index.ts";

/** A single new page is embedded in moments, and is not worth a progress bar. */
const FEWEST_SHOWN = 3;

export interface Status {
  now: ArchiveStatus | undefined;
  reload: () => void;
}

export function useStatus(): Status {
  const { value, reload } = useRequest("status", {});
  const [now, setNow] = useState(value);
  useLayoutEffect(() => setNow(value), [value]);
  useEngineEvent((event) => {
    if (event.type === "progress") setNow(event.status);
    if (event.type === "crashed") showError(t("statusCrashed"));
  });
  return { now, reload };
}

export function ProblemBanner({ status }: { status: Status }): VNode | null {
  const problem = status.now?.problem;
  if (!problem) return null;
  return (
    <Banner tone="danger" onDismiss={() => request("dismissProblem", {}).then(status.reload)}>
      {problem.code === "disk_full" ? t("statusDiskFull") : problem.message}
    </Banner>
  );
}

export function WorkProgress({ status: { now } }: { status: Status }): VNode | null {
  const paused = useSettings()?.embeddingPaused ?? false;
  if (!now) return null;
  const share = (left: number): number => 1 - left / Math.max(now.items, left);
  if (now.historyCopy !== null) return <Work label={t("statusHistory")} done={now.historyCopy} />;
  if (now.unindexed >= FEWEST_SHOWN) {
    return (
      <Work
        label={t("statusIndexing", now.unindexed.toLocaleString())}
        done={share(now.unindexed)}
      />
    );
  }
  if (now.unembedded < (paused ? 1 : FEWEST_SHOWN)) return null;
  return (
    <Work
      label={t(paused ? "statusPutOff" : "statusEmbedding", now.unembedded.toLocaleString())}
      hint={t("statusEmbeddingHint")}
      done={share(now.unembedded)}
    >
      {/* In words, and never "pause": that is what stops capture. */}
      <Button
        small
        variant="ghost"
        title={paused ? undefined : t("statusLearnLaterHint")}
        onClick={() => configure({ embeddingPaused: !paused })}
      >
        {t(paused ? "statusLearnNow" : "statusLearnLater")}
      </Button>
    </Work>
  );
}

function Work(props: { label: string; hint?: string; done: number; children?: VNode }): VNode {
  return (
    <div class="work">
      <div class="grow" title={props.hint}>
        <div class="truncate">{props.label}</div>
        <Progress label={props.label} value={props.done} />
      </div>
      {props.children}
    </div>
  );
}
