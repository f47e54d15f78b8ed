// The list under the search box, and its empty states.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { DeepSearch } from "../assist/index.tsx";
import { CONTEXT_KEY, CopyAsContext } from "../context/index.ts";
import { configure, useSettings } from "../hooks/index.ts";
import { Banner, Button, EmptyState, ErrorState, Loading, plural } from "../kit/index.ts";
import { Labels } from "../library/labels.tsx";
import { allProjects } from "../library/use-library.ts";
import { Previewed, PreviewPane } from "../preview/index.ts";
import { Chips, HitList, MOST_RANKED, openApp } from "../search/index.ts";
import { TimelineList } from "../timeline/timeline-list.tsx";
import { onListKey } from "./keys.ts";
import type { Browser } from "./use-browser.ts";
import { isFiltered, UNFILTERED } from "./view.ts";

const TOLD_ENGLISH_ONLY = "toldEnglishOnly";

/** The timeline, or the hits of a search. */
export function Listing({ browser }: { browser: Browser }): VNode {
  const { list, preview, view } = browser;
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const target = event.target as Element;
      // The key that closed another screen arrives here too, from an element that is gone.
      if (target.isConnected && !target.matches(":read-write")) onListKey(browser, event);
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
  const pane = preview.isOn && list.count > 0 && (
    <PreviewPane
      item={list.itemAt(list.index)}
      query={view.q}
      labels={(item) => <Labels item={item} shelves={browser.shelves} />}
    />
  );
  return (
    <Previewed preview={pane}>
      <List browser={browser} />
    </Previewed>
  );
}

function List({ browser }: { browser: Browser }): VNode {
  const { selection, timeline } = browser;
  return (
    <div
      class="listing"
      data-ticking={selection.target.ids.length > 0 || undefined}
      onKeyDownCapture={(event) =>
        (event.target as Element).role === "listbox" && onListKey(browser, event)
      }
    >
      {timeline?.error ? (
        <ErrorState error={timeline.error} onRetry={timeline.retry} />
      ) : !timeline ? (
        <Hits browser={browser} />
      ) : !timeline.outline ? (
        <Loading rows={6} />
      ) : timeline.count === 0 ? (
        <Nothing browser={browser} />
      ) : (
        <TimelineList
          key={timeline.key}
          timeline={timeline}
          outline={timeline.outline}
          tools={selection.tools}
        />
      )}
    </div>
  );
}

function Hits({ browser }: { browser: Browser }): VNode {
  const { search, view, filter, showMore } = browser;
  const elsewhere = (filter.project !== undefined && search.results?.elsewhere) || 0;
  return (
    <div class="hits">
      <Chips search={search} onQuery={(q) => browser.onChange({ q })} />
      {elsewhere > 0 && (
        <Banner
          actions={
            <Button small onClick={() => allProjects.set(true)}>
              {t("browseSearchAll")}
            </Button>
          }
        >
          {plural("browseElsewhere", elsewhere)}
        </Banner>
      )}
      {browser.searching && <EnglishOnly applies={search.results?.englishOnly ?? false} />}
      {browser.providerSearch && <DeepSearch query={view.q} filter={filter} />}
      <HitList
        search={search}
        tools={browser.selection.tools}
        actions={<ForAll browser={browser} />}
        empty={<Nothing browser={browser} />}
      />
      {search.total.capped && !showMore && search.hits.length >= MOST_RANKED && (
        <p class="ranking-end muted small">
          {t("browseRankingEnds", MOST_RANKED.toLocaleString())}
        </p>
      )}
      {showMore && (
        <Button class="show-more" variant="ghost" icon="chevronDown" onClick={showMore}>
          {t("browseShowMore")}
        </Button>
      )}
    </div>
  );
}

/** While rows are ticked, the bar below the list offers their context. */
function ForAll({ browser: { selection, context } }: { browser: Browser }): VNode {
  return (
    <>
      <Button small variant="ghost" onClick={selection.tickAll}>
        {t("browseSelectAll")}
      </Button>
      {selection.target.ids.length === 0 && (
        <CopyAsContext
          source={context ?? { hits: [] }}
          title={`${t("contextCopy")} (${CONTEXT_KEY})`}
        />
      )}
    </>
  );
}

/** Shown for the first search in another language, and never again on this device. */
function EnglishOnly({ applies }: { applies: boolean }): VNode | null {
  const [shown, setShown] = useState(false);
  useLayoutEffect(() => {
    if (!applies || localStorage.getItem(TOLD_ENGLISH_ONLY)) return;
    localStorage.setItem(TOLD_ENGLISH_ONLY, "yes");
    setShown(true);
  }, [applies]);
  if (!shown) return null;
  const dismiss = (): void => setShown(false);
  const allLanguages = (
    <Button small onClick={() => configure({ languages: "all" }).then(dismiss)}>
      {t("browseAllLanguages")}
    </Button>
  );
  return (
    <Banner actions={allLanguages} onDismiss={dismiss}>
      {t("browseEnglishOnly")}
    </Banner>
  );
}

/** Says why the list is empty, and what to do next. */
function Nothing({ browser: { view, onChange, searching } }: { browser: Browser }): VNode {
  const settings = useSettings();
  const importChats = (
    <Button icon="download" onClick={() => openApp("#import")}>
      {t("browseImport")}
    </Button>
  );
  if (searching || isFiltered(view)) {
    const onlyLoci = !searching && view.kind === "locus";
    const onlyRoom = !searching && view.room !== undefined;
    const hint = onlyLoci ? "browseNoLoci" : onlyRoom ? "browseEmptyRoom" : "browseNoHitsHint";
    return (
      <EmptyState
        icon={onlyLoci ? "locus" : onlyRoom ? "room" : "search"}
        title={t(searching ? "searchNoHits" : "browseNothingHere")}
        actions={
          <>
            {isFiltered(view) && (
              <Button onClick={() => onChange(UNFILTERED)}>{t("browseClearFilters")}</Button>
            )}
            {!onlyLoci && !onlyRoom && importChats}
          </>
        }
      >
        {t(hint)}
      </EmptyState>
    );
  }
  const capturing = settings?.pages || settings?.chats || settings?.history;
  const chooseSources = (
    <Button onClick={() => openApp("#settings/sources")}>{t("browseChooseSources")}</Button>
  );
  return (
    <EmptyState
      icon="clock"
      title={t("browseEmpty")}
      actions={
        <>
          {!capturing && chooseSources}
          {importChats}
        </>
      }
    >
      {t(capturing ? "browseEmptyHint" : "browseSourcesOff")}
    </EmptyState>
  );
}
