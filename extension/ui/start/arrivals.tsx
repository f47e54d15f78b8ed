// The person's own history as it arrives, and searches to try on it.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Item, Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { type Status, viewRoute } from "../browse/index.ts";
import { useRequest } from "../hooks/index.ts";
import { formatDate, Icon, Progress, plural } from "../kit/index.ts";
import { ItemIcon, readerRoute, siteOf, titleOf } from "../search/index.ts";

const ROWS = 4;
const TITLES_LOOKED_AT = 40;
const EXAMPLES = 3;
const LONGEST_WORD = 16;

/** Two words from each of a few titles, one title a site. Long words are the telling ones. */
function examplesFrom(items: Item[]): string[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const bySite = new Map<string, string>();
  for (const { title, site } of items) {
    const segments = [...segmenter.segment(title.toLowerCase())].map(({ segment }) => segment);
    const words = [...new Set(segments)].filter(
      (word) =>
        /^[\p{L}\p{M}]+$/u.test(word) && word.length <= LONGEST_WORD && !site.includes(word),
    );
    const longest = words.toSorted((a, b) => b.length - a.length).slice(0, 2);
    if (words.length < 3 || bySite.has(site)) continue;
    bySite.set(site, words.filter((word) => longest.includes(word)).join(" "));
  }
  return [...new Set(bySite.values())].slice(0, EXAMPLES);
}

function headline({ now }: Status, settings: Settings): string {
  if (!now) return t("uiLoading");
  if (now.historyCopy !== null) return t("startArriving", now.items.toLocaleString());
  if (now.items > 0) return plural("startArrived", now.items);
  return t(
    settings.pages || settings.chats || settings.history ? "startWaiting" : "startNoSources",
  );
}

export function Arrivals({ status, settings }: { status: Status; settings: Settings }): VNode {
  const latest = useRequest("timeline", { filter: {}, offset: 0, limit: TITLES_LOOKED_AT });
  const byId = new Map(latest.value?.entries.map(({ item }) => [item.id, item]));
  const items = [...byId.values()];
  // They stay once there are enough, so that none changes under the pointer.
  const examples = useRef<string[]>([]);
  if (examples.current.length < EXAMPLES) examples.current = examplesFrom(items);
  const copied = status.now?.historyCopy ?? undefined;
  return (
    <section class="arrivals card" aria-label={t("startArchive")}>
      <header>
        <h2 class="grow">{headline(status, settings)}</h2>
        {items.length > 0 && <a href="#search">{t("startSeeAll")}</a>}
        {copied !== undefined && <Progress label={t("statusHistory")} value={copied} />}
      </header>
      {items.length > 0 ? (
        <div class="arrivals-rows">
          {items.slice(0, ROWS).map((item) => (
            <a key={item.id} href={readerRoute(item.id)}>
              <ItemIcon item={item} />
              <bdi class="truncate">{titleOf(item)}</bdi>
              <span class="grow truncate muted small">{siteOf(item)}</span>
              <span class="muted small">{formatDate(item.seen.at(-1) ?? item.firstSeen)}</span>
            </a>
          ))}
        </div>
      ) : (
        copied === undefined && (
          <p class="muted">
            {t(settings.history ? "startEmptyHint" : "startNoHistoryHint")}{" "}
            <a href="#settings/sources">{t("browseChooseSources")}</a>
          </p>
        )
      )}
      {examples.current.length > 0 && (
        <div class="cluster">
          <span class="muted">{t("startTry")}</span>
          {examples.current.map((q) => (
            <a key={q} class="button" data-small href={viewRoute({ q })}>
              <Icon name="search" size={14} />
              <bdi>{q}</bdi>
            </a>
          ))}
        </div>
      )}
    </section>
  );
}
