// The frame that the popup and the side panel share.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { Ask } from "../assist/index.tsx";
import { useSettings } from "../hooks/index.ts";
import { Button, IconButton, Segmented } from "../kit/index.ts";
import { ProjectMenu } from "../library/project-menu.tsx";
import type { Shelves } from "../library/use-library.ts";
import { LeftDraftBanners } from "../reader/left-drafts.tsx";
import { openApp } from "../search/index.ts";
import { SyncBanner } from "../sync/index.ts";
import { BackupBanner } from "../transfer/index.tsx";
import { TrashBanner } from "../trash/index.ts";
import { ProblemBanner, type Status } from "./status.tsx";
import type { View } from "./view.ts";

/** Until the first-run choices are made, leads to them. */
export function AfterFirstRun({ children }: { children: VNode }): VNode | null {
  const settings = useSettings();
  if (!settings) return null;
  if (settings.onboarded) return children;
  return (
    <main class="set-up">
      <img src="icons/128.png" alt="" width={56} height={56} />
      <h1>{t("welcomeShortTitle")}</h1>
      <p class="muted">{t("welcomeShort")}</p>
      <Button autofocus variant="primary" onClick={() => openApp("#welcome")}>
        {t("welcomeSetUp")}
      </Button>
    </main>
  );
}

export function useView(): [View, (changes: Partial<View>) => void] {
  const [view, setView] = useState<View>({ q: "" });
  return [view, (changes) => setView((old) => ({ ...old, ...changes }))];
}

export function Banners({ status, inTrash }: { status: Status; inTrash?: boolean }): VNode {
  return (
    <div class="banners">
      <ProblemBanner status={status} />
      <LeftDraftBanners />
      {!inTrash && <TrashBanner undecided={status.now?.undecided ?? 0} />}
      <BackupBanner />
      <SyncBanner />
    </div>
  );
}

interface CompactFrameProps {
  shelves: Shelves;
  /** Buttons at the end of the header. */
  buttons: ComponentChildren;
  /** The search side of the switch. */
  children: ComponentChildren;
}

export function CompactFrame({ shelves, buttons, children }: CompactFrameProps): VNode {
  const [asking, setAsking] = useState(false);
  const modes = [
    { value: false, label: t("browseSearch") },
    { value: true, label: t("browseAsk") },
  ];
  return (
    <>
      <header class="compact-header">
        <h1 class="visually-hidden">{t("appName")}</h1>
        <ProjectMenu shelves={shelves} />
        <span class="grow" />
        <Segmented label={t("browseMode")} value={asking} options={modes} onChange={setAsking} />
        {buttons}
        <IconButton
          icon="settings"
          label={t("settingsTitle")}
          onClick={() => openApp("#settings")}
        />
      </header>
      <main class="surface">{asking ? <Ask /> : children}</main>
    </>
  );
}
