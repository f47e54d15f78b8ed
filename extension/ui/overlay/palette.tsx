// The overlay's search box and hits.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { DEFAULT_SETTINGS, type Hit, type Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { pressOf } from "../../shared/overlay/port.ts";
import { isPanelKey, isShortcut } from "../../shared/overlay/shortcuts.ts";
import { openPanel } from "../../shared/panel.ts";
import { Banner, Button, EmptyState, isComposing, plural } from "../kit/index.ts";
import {
  Chips,
  HitList,
  isWebUrl,
  openApp,
  openHit,
  SearchBox,
  useSearch,
} from "../search/index.ts";
import { Footer } from "./footer.tsx";
import type { Host } from "./host.ts";

function quotation({ excerpt, title, url }: Hit): string {
  const source = [title, isWebUrl(url) && url].filter(Boolean).join(": ");
  return `${[excerpt && `“${excerpt}”`, source].filter(Boolean).join("\n")}\n`;
}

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

  // The site can read what is inserted, so a key that outruns the search inserts nothing.
  const outdated = useMemo(() => search.results, [query]);
  function insert(): void {
    if (!search.selected || search.results === outdated) return;
    host?.send({ type: "insert", text: quotation(search.selected) });
  }

  function scope(all: boolean): void {
    setEverywhere(all);
    box.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (isShortcut(event, settings.overlayKey)) {
      if (!event.repeat) host?.send({ type: "handBack", press: pressOf(event) });
    } else if (isPanelKey(event)) void openPanel(chrome.windows.WINDOW_ID_CURRENT).then(close);
    else if (event.key === "Escape" && host) close();
    else if (event.key === "Enter" && event.altKey) insert();
    else if (event.key === "Enter" && event.shiftKey) search.deepen();
    else {
      // After a click on nothing, typing still searches.
      if (event.target === document.body) box.current?.focus();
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
      <div class="overlay-hits">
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
        <HitList search={search} empty={<NoHits query={query} onboarded={settings.onboarded} />} />
      </div>
      <Footer search={search} onInsert={host && insert} />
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
