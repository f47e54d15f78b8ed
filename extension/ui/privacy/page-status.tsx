// The strip at the foot of the popup: what is kept of the page behind it, and what can be done.

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Item, PageState } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { RequestError, request } from "../../shared/messages.ts";
import { useRequest, useSettings } from "../hooks/index.ts";
import { Button, Icon, MenuButton, type MenuEntry, present } from "../kit/index.ts";
import { TagsDialog } from "../library/tags-dialog.tsx";
import { isWebUrl, openApp } from "../search/index.ts";
import { ForgetDialog } from "./forget-dialog.tsx";
import { hasText, isWithheld, type Summary, summarise } from "./page-summary.ts";
import { PauseButton, pauseEnd } from "./pause.tsx";
import { allowSiteOf, setRule } from "./set-rule.tsx";

type Tab = chrome.tabs.Tab;

const NEVER_KEPT: PageState = { item: null, skipped: { reason: "neverKept" } };

async function save({ id = chrome.tabs.TAB_ID_NONE }: Tab): Promise<Item> {
  const { item } = await request("saveNow", { tabId: id });
  if (!item) throw new RequestError("forbidden", t("privacyCannotSave"));
  return item;
}

/** Only "Save now" may store what was kept out for being private, paused or forgotten. */
function isKeptOut({ skipped }: PageState): boolean {
  return ["private", "paused", "openedWhileOff", "forgotten"].includes(skipped?.reason ?? "");
}

async function tag(tab: Tab, state: PageState): Promise<void> {
  const { item } = state;
  const { id } = item && (hasText(item) || isKeptOut(state)) ? item : await save(tab);
  present((close) => <TagsDialog ids={[id]} onClose={close} />);
}

function forget({ id }: Item): void {
  present((close) => <ForgetDialog ids={[id]} onClose={close} />);
}

function isBlocked({ skipped }: PageState): boolean {
  return skipped?.reason === "rule"
    ? skipped.rule.level === "nothing"
    : skipped?.reason === "neverKept";
}

function isTitleOnly({ skipped }: PageState): boolean {
  return skipped?.reason === "rule"
    ? skipped.rule.level === "titleOnly"
    : skipped?.reason === "private";
}

async function keepSite(tab: Tab): Promise<Item> {
  await allowSiteOf(tab.url ?? "");
  return save(tab);
}

function entriesFor(tab: Tab, state: PageState): MenuEntry[] {
  const { item, skipped } = state;
  const host = URL.parse(tab.url ?? "")?.hostname ?? "";
  const open = !isBlocked(state);
  const canTag = open && (item !== null || !isKeptOut(state));
  return [
    open && { label: t("privacySaveNow"), icon: "download", run: () => save(tab) },
    canTag && { label: t("privacyTagPage"), icon: "tag", run: () => tag(tab, state) },
    "separator",
    item !== null && {
      label: t("privacyForget"),
      icon: "trash",
      danger: true,
      run: () => forget(item),
    },
    open &&
      skipped?.reason === "notAllowListed" && {
        label: t("privacyAllowSite"),
        icon: "check",
        run: () => keepSite(tab),
      },
    open && { label: t("privacyNeverSite"), icon: "shield", run: () => setRule(host, "nothing") },
    { label: t("privacyEditRules"), icon: "settings", run: () => openApp("#settings/rules") },
  ];
}

function MainAction(props: { tab: Tab; state: PageState; onDone: () => void }): VNode | null {
  const { tab, state, onDone } = props;
  const [busy, setBusy] = useState(false);
  const { item } = state;
  const [blocked, titleOnly] = [isBlocked(state), isTitleOnly(state)];
  if (item && (blocked || (hasText(item) && !titleOnly && !isWithheld(state)))) {
    return (
      // This button takes the place of Save now, where a double click's second half would hit it.
      <Button small onClick={(event) => event.detail < 2 && forget(item)}>
        {t("privacyForget")}
      </Button>
    );
  }
  if (blocked) return null;
  const onClick = (): Promise<Item> => {
    setBusy(true);
    return (titleOnly ? keepSite(tab) : save(tab)).finally(() => {
      setBusy(false);
      onDone();
    });
  };
  return (
    <Button small busy={busy} onClick={onClick}>
      {t(titleOnly ? "privacyKeepSite" : "privacySaveNow")}
    </Button>
  );
}

export function PageStatus(): VNode | null {
  const settings = useSettings();
  const [tab, setTab] = useState<Tab>();
  useLayoutEffect(() => {
    void chrome.tabs.query({ active: true, currentWindow: true }).then(([found]) => setTab(found));
  }, []);
  const url = tab?.url && isWebUrl(tab.url) && !tab.incognito ? tab.url : undefined;
  const { value, reload } = useRequest("pageState", url ? { url } : null);
  // Resuming changes nothing in the archive, so no event says that the state has changed.
  useEffect(reload, [settings?.pausedUntil]);
  const state = url ? value : NEVER_KEPT;
  if (!settings || !tab || !state) return null;

  const { icon, tone, heading, detail }: Summary = tab.incognito
    ? { icon: "shield", heading: t("privacySkipped"), detail: t("privacyIncognito") }
    : summarise(state, pauseEnd(settings));
  return (
    <section class="page-status" aria-label={t("privacyThisPage")} data-tone={tone}>
      <Icon name={icon} />
      <p class="grow" role="status" title={detail}>
        <strong class="truncate">{heading}</strong>
        {detail && <span class="truncate muted">{detail}</span>}
      </p>
      <MainAction tab={tab} state={state} onDone={reload} />
      <PauseButton compact settings={settings} />
      <MenuButton small label={t("privacyPageActions")} entries={entriesFor(tab, state)} />
    </section>
  );
}
