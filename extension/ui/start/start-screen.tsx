// "Get started": the screen that follows the first-run choices, and its entry in the sidebar.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import type { Status } from "../browse/index.ts";
import { useSettings } from "../hooks/index.ts";
import { Button, Icon } from "../kit/index.ts";
import { Arrivals } from "./arrivals.tsx";
import { Checklist } from "./checklist.tsx";
import { type Marks, noteStep, useMarks } from "./steps.ts";
import { useProgress } from "./use-progress.ts";
import "./start.css";

function tally(done: Record<string, boolean>): [done: number, all: number] {
  const steps = Object.values(done);
  return [steps.filter(Boolean).length, steps.length];
}

export function StartScreen({ settings, status }: { settings: Settings; status: Status }): VNode {
  const marks = useMarks();
  const done = useProgress(settings, marks);
  const [count, all] = tally(done);
  useEffect(() => {
    void noteStep("listed");
    document.querySelector<HTMLElement>('input[type="search"]')?.focus();
  }, []);

  async function hide(): Promise<void> {
    await noteStep("listed", false);
    location.hash = "#search";
  }

  return (
    <div class="start">
      <h1>{t("startTitle")}</h1>
      <Arrivals status={status} settings={settings} />
      <section aria-label={t("startSteps")}>
        <header class="cluster">
          <h2>{t("startSteps")}</h2>
          <span class="grow muted" role="status">
            {t("startTally", count, all)}
          </span>
          <Button small variant={count === all ? "primary" : "ghost"} onClick={hide}>
            {t(count === all ? "startFinish" : "startHide")}
          </Button>
        </header>
        <Checklist {...{ done, marks, settings }} />
      </section>
    </div>
  );
}

function Entry(props: { current: boolean; marks: Marks; settings: Settings }): VNode | null {
  const [count, all] = tally(useProgress(props.settings, props.marks));
  const isOver = count === all && !props.current;
  useEffect(() => {
    if (isOver) void noteStep("listed", false);
  }, [isOver]);
  return (
    <a class="nav-item" href="#welcome" aria-current={props.current}>
      <Icon name="check" />
      {t("startTitle")}
      <span class="grow shelf-count">{`${count}/${all}`}</span>
    </a>
  );
}

/** Shown from the first run until every step is done, or the person hides it. */
export function StartLink({ current }: { current: boolean }): VNode | null {
  const [marks, settings] = [useMarks(), useSettings()];
  return marks.listed && settings ? <Entry {...{ current, marks, settings }} /> : null;
}
