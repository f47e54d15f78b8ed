// The entry of `note.html`, the small window in which text from a web page is saved as a note.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { type Handover, type Selected, takeOver } from "../../shared/selected-text.ts";
import { useRequest } from "../hooks/index.ts";
import { Button, EmptyState, type IconName, isComposing, mount } from "../kit/index.ts";
import { HighlightForm } from "./highlight-form.tsx";
import "./note.css";

const SAVED_SHOWN_MS = 900;

const leave = (): void => close();

function Obstacle(props: { icon: IconName; name: string; detail?: string }): VNode {
  const actions = <Button onClick={leave}>{t("uiClose")}</Button>;
  return (
    <EmptyState icon={props.icon} title={t(`noteObstacle_${props.name}`)} actions={actions}>
      {t(`noteObstacleHint_${props.name}`, props.detail ?? "")}
    </EmptyState>
  );
}

function Compose({ selected }: { selected: Selected }): VNode {
  const { url, title } = selected.source;
  const [isSaved, setSaved] = useState(false);
  // Asked once, so that a rule is named before a comment is typed, and never takes one away.
  const skipped = useRequest("pageState", { url }, () => false).value?.skipped;
  if (skipped?.reason === "rule") {
    return <Obstacle icon="shield" name="rule" detail={skipped.rule.pattern} />;
  }
  if (isSaved) {
    return (
      <EmptyState icon="check" title={t("noteSaved")}>
        {t("noteSavedHint")}
      </EmptyState>
    );
  }
  function finish(): void {
    setSaved(true);
    setTimeout(leave, SAVED_SHOWN_MS);
  }
  const site = URL.parse(url)?.hostname.replace(/^www\./, "");
  return (
    <>
      <header>
        <h1 class="truncate" dir="auto">
          {title || site}
        </h1>
        <p class="muted small truncate">{site}</p>
      </header>
      <HighlightForm selected={selected} onSaved={finish} onCancel={leave} />
    </>
  );
}

const handover: Handover = (await takeOver()) ?? { obstacle: "unreadable" };
document.title = `${t("noteSave")} · ${t("appName")}`;
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !isComposing(event)) leave();
});
mount(
  <main class="note-window">
    {"obstacle" in handover ? (
      <Obstacle icon="locus" name={handover.obstacle} />
    ) : (
      <Compose selected={handover} />
    )}
  </main>,
);
