// The full tab's sidebar and the screen beside it.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Ask } from "../assist/index.tsx";
import {
  ActionBar,
  Banners,
  BrowserBox,
  FilterBar,
  Listing,
  useBrowser,
  useStatus,
  type View,
  viewFrom,
  viewRoute,
  wholeNumber,
} from "../browse/index.ts";
import { Button, plural, withPrimary } from "../kit/index.ts";
import { allProjects, useLibrary } from "../library/use-library.ts";
import { Reader } from "../reader/reader.tsx";
import { SettingsScreen } from "../settings/settings-screen.tsx";
import { StartScreen } from "../start/start-screen.tsx";
import { noteStep } from "../start/steps.ts";
import { sought } from "../timeline/show-in-sitting.ts";
import { ImportScreen } from "../transfer/index.tsx";
import { TrashScreen } from "../trash/index.ts";
import { Sidebar } from "./sidebar.tsx";
import { goBack, useRoute } from "./use-route.ts";

const OTHER_SCREENS = ["ask", "import", "settings", "trash", "welcome"];
const PREVIEW_FROM_WIDTH = 1040;

export function Page({ children }: { children: ComponentChildren }): VNode {
  return (
    <div class="page">
      <div class="page-column">{children}</div>
    </div>
  );
}

export function Import(): VNode {
  return (
    <>
      <h1>{t("appImport")}</h1>
      <ImportScreen />
    </>
  );
}

/** The full tab, once the first-run choices are made. */
export function Workspace({ settings }: { settings: Settings }): VNode {
  const [{ screen: named, argument, parameters }, go] = useRoute();
  const id = named === "item" ? wholeNumber(argument) : undefined;
  const screen = id !== undefined || OTHER_SCREENS.includes(named) ? named : "search";
  const listing = screen === "search";
  const view = listing ? viewFrom(parameters) : { q: "" };
  const onChange = (changes: Partial<View>): void =>
    go(viewRoute({ ...view, ...changes }), listing && Object.keys(changes).join() === "q");

  // While another screen is open the list keeps its view, so Back finds it as it was.
  const listed = useRef<View>({ q: (screen === "item" && parameters.get("q")) || "" });
  if (listing) listed.current = view;

  const shelves = useLibrary();
  const status = useStatus();
  const browser = useBrowser({
    view: listed.current,
    onChange,
    shelves,
    enabled: listing,
    previewFrom: PREVIEW_FROM_WIDTH,
  });
  const { list, timeline } = browser;

  useLayoutEffect(() => {
    if (browser.searching) void noteStep("search");
  }, [browser.searching]);

  const scope = parameters.get("scope");
  useLayoutEffect(() => {
    if (scope === "all") allProjects.set(true);
  }, [scope]);

  const show = wholeNumber(parameters.get("show"));
  useLayoutEffect(() => {
    if (show === undefined) return;
    const time = Number(parameters.get("time"));
    sought.set({ id: show, time: Number.isSafeInteger(time) && time > 0 ? time : undefined });
    go(viewRoute(view), true);
  }, [show]);

  return (
    <div class="workspace">
      <Sidebar {...{ screen, view, shelves, status, onChange }} />
      <main class="surface">
        <BrowserBox browser={browser} />
        <Banners status={status} inTrash={screen === "trash"} />
        {listing && (
          <>
            <h1 class="visually-hidden">{t("browseLibrary")}</h1>
            <FilterBar browser={browser} />
            <Listing browser={browser} />
            <ActionBar
              browser={browser}
              idle={
                <span class="action-bar-note">
                  {timeline?.outline?.rows ? plural("appEntries", timeline.outline.entries) : null}
                </span>
              }
            >
              {list.count > 0 && (
                <Button small variant="ghost" onClick={() => list.open(true)}>
                  {t("searchOpenReader")}
                  <kbd>{withPrimary("↵")}</kbd>
                </Button>
              )}
            </ActionBar>
          </>
        )}
        {id !== undefined && (
          <Reader
            key={id}
            id={id}
            query={parameters.get("q") ?? undefined}
            copy={wholeNumber(parameters.get("copy"))}
            draft={parameters.get("draft") ?? undefined}
            turn={wholeNumber(parameters.get("turn"))}
            at={wholeNumber(parameters.get("at"))}
            to={wholeNumber(parameters.get("to"))}
            second={wholeNumber(parameters.get("t"))}
            shelves={shelves}
            onBack={() => goBack() || go(viewRoute(listed.current), false)}
          />
        )}
        {screen === "ask" && (
          <div class="ask-column surface">
            <h1 class="visually-hidden">{t("browseAsk")}</h1>
            <Ask />
          </div>
        )}
        {screen === "import" && (
          <Page>
            <Import />
          </Page>
        )}
        {screen === "welcome" && (
          <Page>
            <StartScreen settings={settings} status={status} />
          </Page>
        )}
        {screen === "trash" && (
          <Page>
            <TrashScreen />
          </Page>
        )}
        {screen === "settings" && (
          <Page>
            <SettingsScreen section={argument} settings={settings} />
          </Page>
        )}
      </main>
    </div>
  );
}
