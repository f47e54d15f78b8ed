// The overlay's search box and hits.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { DEFAULT_SETTINGS, type Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { pressOf } from "../../shared/overlay/port.ts";
import { isPanelKey, isShortcut } from "../../shared/overlay/shortcuts.ts";
import { openPanel } from "../../shared/panel.ts";
import { copyAsContext, isContextKey, type Size, useSize } from "../context/index.ts";
import { Banner, Button, EmptyState, hasPrimary, isComposing, plural } from "../kit/index.ts";
import { isPreviewKey, Previewed, PreviewPane, usePreviewSwitch } from "../preview/index.ts";
import {
  Chips,
  HitList,
  openApp,
  openHit,
  SearchBox,
  useSearch,
  useTicks,
} from "../search/index.ts";
import { Footer } from "./footer.tsx";
import type { Host } from "./host.ts";
import { wrapTab } from "./tab-stops.ts";
import { useInsertion } from "./use-insertion.ts";

const PREVIEW_FROM_WIDTH = 700;

/** One opening of the overlay. `host` is absent in a tab of its own. */
export function Palette({ settings, host }: { settings: Settings; host?: Host }): VNode {
  const [query, setQuery] = useState("");
  const [everywhere, setEverywhere] = useState(false);
  const box = useRef<HTMLInputElement>(null);
  const close = (): void => host?.send({ type: "close" });
  const search = useSearch(query, {
    filter: everywhere ? undefined : { project: settings.activeProject },
    onOpen: (...hit) => openHit(...hit).then(close),
  });

  const ticks = useTicks(search, JSON.stringify([query, everywhere]));
  const preview = usePreviewSwitch(PREVIEW_FROM_WIDTH);
  const [size, setSize] = useSize();
  const insert = useInsertion(host, query, size);

  // The site can read what is inserted, so a key that outruns the search inserts nothing.
  const outdated = useMemo(() => search.results, [query]);
  async function use(): Promise<void> {
    if (!search.selected || search.results === outdated) return;
    const ids = ticks.ticked.size > 0 ? ticks.ticked : [search.selected.id];
    const source = { hits: await search.hitsOf(ids), query };
    if (host) await insert(source);
    else copyAsContext(source);
  }

  function onSize(chosen: Size): void {
    setSize(chosen);
    box.current?.focus();
  }

  function scope(all: boolean): void {
    setEverywhere(all);
    box.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    ticks.onKeyDown(event);
    if (isComposing(event) || event.defaultPrevented) return;
    if (isShortcut(event, settings.overlayKey)) {
      if (!event.repeat) host?.send({ type: "handBack", press: pressOf(event) });
    } else if (isPanelKey(event)) void openPanel(chrome.windows.WINDOW_ID_CURRENT).then(close);
    else if (event.key === "Escape" && host) close();
    else if (isContextKey(event)) void use();
    else if (isPreviewKey(event)) preview.toggle();
    else if (event.key === "Enter" && event.shiftKey) search.deepen();
    else {
      const target = event.target as Element;
      const types = event.key.length === 1 && !hasPrimary(event);
      if (event.key === "Tab" && host) wrapTab(event);
      // After a click on nothing or on a row, typing still searches.
      else if (target === document.body || (types && target.role === "listbox"))
        box.current?.focus();
      return;
    }
    event.preventDefault();
  }

  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", onKeyDown, { signal });
    // Focusing the frame from outside does not focus the box.
    addEventListener("focus", () => box.current?.focus(), { signal });
    return () => listening.abort();
  });

  const elsewhere = search.results?.elsewhere ?? 0;
  return (
    <>
      <h1 class="visually-hidden">{t("appName")}</h1>
      <SearchBox
        value={query}
        onInput={setQuery}
        cursor={search}
        busy={search.busy}
        inputRef={box}
        onKeyDown={ticks.onKeyDown}
        autoFocus={!host}
      >
        {(everywhere || settings.activeProject !== DEFAULT_SETTINGS.activeProject) && (
          <Button small variant="ghost" onClick={() => scope(!everywhere)}>
            {t(everywhere ? "overlayAllProjects" : "overlayThisProject")}
          </Button>
        )}
        {host && (
          <button type="button" class="overlay-close" title={t("uiClose")} onClick={close}>
            <kbd>{t("overlayEscape")}</kbd>
          </button>
        )}
      </SearchBox>
      <Previewed
        preview={
          preview.isOn && search.selected && <PreviewPane item={search.selected} query={query} />
        }
      >
        <div
          class="overlay-hits"
          data-ticking={ticks.ticked.size > 0 || undefined}
          onKeyDownCapture={ticks.onKeyDown}
        >
          <Chips search={search} onQuery={setQuery} />
          {elsewhere > 0 && (
            <Banner
              actions={
                <Button small onClick={() => scope(true)}>
                  {t("browseSearchAll")}
                </Button>
              }
            >
              {plural("browseElsewhere", elsewhere)}
            </Banner>
          )}
          {search.results?.englishOnly && <Banner>{t("browseEnglishOnly")}</Banner>}
          <HitList
            search={search}
            tools={ticks}
            actions={
              <Button small variant="ghost" onClick={ticks.tickAll}>
                {t("browseSelectAll")}
              </Button>
            }
            empty={<NoHits query={query} onboarded={settings.onboarded} />}
          />
        </div>
      </Previewed>
      <Footer {...{ search, ticks, preview }} onUse={use} insertion={host && { size, onSize }} />
    </>
  );
}

function NoHits({ query, onboarded }: { query: string; onboarded: boolean }): VNode {
  if (!onboarded) {
    const setUp = (
      <Button variant="primary" onClick={() => openApp("#welcome")}>
        {t("welcomeSetUp")}
      </Button>
    );
    return (
      <EmptyState title={t("welcomeShortTitle")} actions={setUp}>
        {t("welcomeShort")}
      </EmptyState>
    );
  }
  return query.trim() ? (
    <EmptyState title={t("searchNoHits")}>{t("browseNoHitsHint")}</EmptyState>
  ) : (
    <EmptyState title={t("browseEmpty")}>{t("browseEmptyHint")}</EmptyState>
  );
}
