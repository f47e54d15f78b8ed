// Chooses a span of the timeline, and shows its summary.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Filter, Sitting } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useRequest, useSettings } from "../hooks/index.ts";
import {
  Banner,
  Button,
  type Choice,
  EmptyState,
  ErrorState,
  formatDateTime,
  formatTime,
  Loading,
  plural,
  Select,
  saveFile,
  toast,
} from "../kit/index.ts";
import { ExchangeView } from "./exchange.tsx";
import { isRunning, stop, useExchange } from "./hooks.ts";

const SITTINGS_LISTED = 40;

interface Span {
  title: string;
  filter: Filter;
}

/** Each day followed by its sittings, newest first, and then all that the filter admits. */
function spansOf(sittings: Sitting[], filter: Filter, whole: string): Choice<Span>[] {
  const days = Map.groupBy(sittings, ({ start }) => new Date(start).setHours(0, 0, 0, 0));
  const spans = [...days].flatMap(([midnight, ofDay]) => {
    const day = new Date(midnight).toLocaleDateString(undefined, { dateStyle: "full" });
    const after = Math.max(midnight, filter.after ?? midnight);
    const before = Math.min(new Date(midnight).setHours(24), filter.before ?? Infinity);
    const parts = ofDay.map(({ start, end, items, topics }) => {
      const title = `${formatDateTime(start)} – ${formatTime(end)}`;
      const about = [title, plural("assistItems", items), ...topics].join(" · ");
      const dated = `${day}, ${formatTime(start)} – ${formatTime(end)}`;
      const value = { title: dated, filter: { ...filter, after: start, before: end + 1 } };
      return { label: `\u2003${about}`, value };
    });
    return [{ label: day, value: { title: day, filter: { ...filter, after, before } } }, ...parts];
  });
  return [...spans, { label: t("assistWhole", whole), value: { title: whole, filter } }];
}

export function Summaries({ filter }: { filter: Filter }): VNode {
  const once = (): boolean => false;
  const sittings = useRequest("sittings", { filter, limit: SITTINGS_LISTED }, once);
  const library = useRequest("library", {}, once);
  const error = sittings.error ?? library.error;
  if (error) return <ErrorState error={error} onRetry={sittings.reload} />;
  if (!sittings.value || !library.value) return <Loading />;
  if (sittings.value.length === 0) return <EmptyState icon="clock" title={t("assistNoSittings")} />;
  const project = library.value.projects.find(({ id }) => id === filter.project);
  return <Summary spans={spansOf(sittings.value, filter, project?.name || t("assistArchive"))} />;
}

function Summary({ spans }: { spans: Choice<Span>[] }): VNode {
  const model = useSettings()?.assist.chat?.model;
  const [chosen, setChosen] = useState(0);
  const { title, filter } = spans[chosen]?.value ?? { title: "", filter: {} };
  const { exchange, error, start } = useExchange();
  const write = (prose: boolean): Promise<void> =>
    start(title, () => request("summarise", { title, filter, prose }));
  useEffect(() => void write(false), [chosen]);
  const running = exchange !== undefined && isRunning(exchange);
  const text = !running && exchange?.outcome.type === "summary" ? exchange.outcome.text : "";
  const file = `# ${title}\n\n${text}`;

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(file);
    toast(t("assistCopied"));
  }

  async function keep(): Promise<void> {
    await request("saveLocus", { title: t("assistSummaryOf", title), text });
    toast(t("assistKept"));
  }

  const download = (): void => saveFile("retrace-summary.md", new Blob([file]));
  return (
    <>
      <Select
        label={t("assistSpan")}
        value={chosen}
        options={spans.map(({ label }, value) => ({ label, value }))}
        onChange={setChosen}
      />
      {error && <Banner tone="danger">{error.message}</Banner>}
      <div class="summary">{exchange && <ExchangeView exchange={exchange} />}</div>
      <div class="cluster">
        <Button icon="copy" disabled={!text} onClick={copy}>
          {t("assistCopy")}
        </Button>
        <Button icon="download" disabled={!text} onClick={download}>
          {t("assistDownload")}
        </Button>
        <Button
          icon="locus"
          disabled={!text}
          onClick={({ detail: clicks }) => clicks < 2 && keep()}
        >
          {t("assistKeep")}
        </Button>
        <span class="grow" />
        {model && (
          <Button
            icon={running ? "stop" : "sparkle"}
            onClick={() => (running ? stop(exchange) : write(true))}
          >
            {t(running ? "assistStop" : "assistProse")}
          </Button>
        )}
      </div>
      {model && <p class="muted small">{t("assistProseSends", model)}</p>}
    </>
  );
}
