// Opens a sitting's pages again, as one group of tabs.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { FormDialog, plural, present, toast } from "../kit/index.ts";
import { ItemTicks } from "../privacy/item-ticks.tsx";
import { isWebUrl } from "../search/index.ts";

/** More tabs than this are listed before they are opened. */
const OPENED_UNASKED = 15;
const ASKED_TO_NAME = "askedToNameTabGroups";
/** Grouping tabs needs no permission, but naming the group does. */
const NAMING: chrome.permissions.Permissions = { permissions: ["tabGroups"] };

/** Asks once on this device. Must be called straight from a click or a key. */
function mayNameGroup(): Promise<boolean> {
  if (localStorage.getItem(ASKED_TO_NAME)) return chrome.permissions.contains(NAMING);
  localStorage.setItem(ASKED_TO_NAME, "yes");
  return chrome.permissions.request(NAMING);
}

async function openAsGroup(items: Item[], title: string, mayName: Promise<boolean>): Promise<void> {
  const tabs = await Promise.all(
    items.map(({ url }) => chrome.tabs.create({ url, active: false })),
  );
  const [first, ...others] = tabs.flatMap(({ id }) => id ?? []);
  if (first === undefined) return;
  const createProperties = { windowId: tabs[0]?.windowId };
  const group = await chrome.tabs.group({ tabIds: [first, ...others], createProperties });
  toast(plural("timelineReopened", tabs.length));
  // The person may have closed the group while the browser was asking.
  if (await mayName) await chrome.tabGroups.update(group, { title }).catch(() => {});
}

interface ChoiceProps {
  items: Item[];
  open: (items: Item[]) => void;
  onClose: () => void;
}

function ChooseTabs({ items, open, onClose }: ChoiceProps): VNode {
  const ids = items.map(({ id }) => id);
  const [ticked, setTicked] = useState(() => new Set(ids));
  return (
    <FormDialog
      wide
      title={t("timelineReopenMany")}
      submitLabel={plural("timelineOpenTabs", ticked.size)}
      disabled={ticked.size === 0}
      onSubmit={async () => open(items.filter(({ id }) => ticked.has(id)))}
      onClose={onClose}
    >
      <ItemTicks ids={ids} ticked={ticked} onChange={setTicked} />
    </FormDialog>
  );
}

export async function reopen(listed: Promise<Item[]>, title: string): Promise<void> {
  const mayName = mayNameGroup();
  const items = (await listed).filter(({ url }) => isWebUrl(url));
  const open = (chosen: Item[]): Promise<void> => openAsGroup(chosen, title, mayName);
  if (items.length === 0) toast(t("timelineNothingToReopen"));
  else if (items.length <= OPENED_UNASKED) await open(items);
  else
    present((close) => <ChooseTabs items={items} open={(it) => void open(it)} onClose={close} />);
}
