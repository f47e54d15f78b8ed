// What a search took its words to mean, and the operators that it could not read.

import type { VNode } from "preact";
import type { Chip, ChipKind } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Banner, Button, formatDate, IconButton, type IconName } from "../kit/index.ts";
import type { Search } from "./use-search.ts";

const ICONS: Record<ChipKind, IconName | undefined> = {
  time: "clock",
  form: "page",
  site: "globe",
  speaker: "chat",
  filler: undefined,
};

interface ChipsProps {
  search: Search;
  /** A chip changes the query itself, so that whatever acts on the search sees the change. */
  onQuery: (query: string) => void;
}

export function Chips({ search: { results }, onQuery }: ChipsProps): VNode {
  const { chips = [], misread = [] } = results ?? {};
  function rewrite(query: string): void {
    onQuery(query);
    // The chip is about to go, and the focus with it.
    document.querySelector<HTMLElement>(".search-box > input")?.focus();
  }
  return (
    <>
      {misread.map((operator) => (
        <Banner key={operator} tone="warning">
          {t("searchMisread", operator)}
        </Banner>
      ))}
      {chips.length > 0 && (
        <ul class="chips" aria-label={t("searchChips")}>
          {chips.map((chip, at) => (
            <ChipView key={`${chip.kind}${at}`} chip={chip} rewrite={rewrite} />
          ))}
        </ul>
      )}
    </>
  );
}

function days([from, until]: [number, number]): string {
  const ends = new Set([from, Math.min(until - 1, Date.now())].map(formatDate));
  return [...ends].join(" – ");
}

function ChipView({ chip, rewrite }: { chip: Chip; rewrite: (query: string) => void }): VNode {
  const { kind, text, period, strictQuery, literalQuery } = chip;
  const label = <bdi class="truncate">{text}</bdi>;
  const dates = period && days(period);
  return (
    <li class="chip" data-kind={kind}>
      {strictQuery === null ? (
        <span class="chip-ignored">
          {t("searchChipIgnored")} {label}
        </span>
      ) : (
        <Button
          small
          variant="ghost"
          icon={ICONS[kind]}
          title={[dates, t("searchChipHint")].filter(Boolean).join("\n")}
          onClick={() => rewrite(strictQuery)}
        >
          <span class="visually-hidden">{t("searchChipStrict")}</span>
          {label}
          {dates && dates.toLowerCase() !== text.toLowerCase() && (
            <span class="chip-dates">{dates}</span>
          )}
        </Button>
      )}
      <IconButton
        small
        icon="close"
        label={t("searchChipRemove", text)}
        onClick={() => rewrite(literalQuery)}
      />
    </li>
  );
}
