// A provider's deep search, shown above the hits.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Depth, Filter } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useSettings } from "../hooks/index.ts";
import { Banner, IconButton, Select } from "../kit/index.ts";
import { ExchangeView } from "./exchange.tsx";
import { configureAssist, isRunning, stop, useExchange } from "./hooks.ts";

const DEPTHS: Depth[] = ["superficial", "regular", "exhaustive", "sheerlock"];

export function DepthSelect({ onPicked }: { onPicked?: () => void }): VNode {
  return (
    <Select
      label={t("assistDepth")}
      value={useSettings()?.assist.depth ?? "regular"}
      options={DEPTHS.map((value) => ({ value, label: t(`assistDepth_${value}`) }))}
      onChange={(depth) => configureAssist({ depth }).then(onPicked)}
    />
  );
}

/** Searches once when it appears, and again only when the user picks another depth. */
export function DeepSearch({ query, filter }: { query: string; filter: Filter }): VNode {
  const { exchange, error, start } = useExchange();
  const search = (): void =>
    void start(query, () => request("deepSearch", { question: query, filter }));
  useEffect(search, []);
  return (
    <section class="deep-search" aria-label={t("assistDeep")}>
      <header>
        <h2 class="grow">{t("assistDeep")}</h2>
        {exchange && isRunning(exchange) && (
          <IconButton small icon="stop" label={t("assistStop")} onClick={() => stop(exchange)} />
        )}
        <DepthSelect onPicked={search} />
      </header>
      {error && <Banner tone="danger">{error.message}</Banner>}
      {exchange && <ExchangeView exchange={exchange} />}
    </section>
  );
}
