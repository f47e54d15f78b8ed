// Edits that were not saved and that no editor has open any more, and the banner that leads to them.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Draft, dropDraft, isDraftKey, readDrafts } from "../../shared/drafts.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { startRefresher } from "../hooks/refresher.ts";
import { Banner, Button } from "../kit/index.ts";
import { openApp, route } from "../search/index.ts";
import { isSameNote } from "./locus-edit.ts";

/** A tab that closed may have had its last save arrive all the same. */
async function isStillNeeded(draft: Draft): Promise<boolean> {
  const stored = await request("get", { url: draft.url }).catch(() => undefined);
  if (stored && isSameNote(draft, stored)) await dropDraft(draft.key);
  return stored !== null && !isSameNote(draft, stored ?? {});
}

function useLeftDrafts(): Draft[] {
  const [drafts, setDrafts] = useState<Draft[]>([]);
  useEffect(() => {
    const awaited = new Set<string>();
    const refresher = startRefresher(async (stopped) => {
      const { held = [] } = await navigator.locks.query();
      const open = held.flatMap(({ name = "", mode }) =>
        isDraftKey(name) && mode === "exclusive" ? [name] : [],
      );
      for (const key of new Set(open).difference(awaited)) {
        awaited.add(key);
        // Granted when that editor closes, or its tab does.
        void navigator.locks.request(key, { mode: "shared" }, () => {
          awaited.delete(key);
          refresher.refresh();
        });
      }
      const left: Draft[] = [];
      for (const draft of await readDrafts()) {
        if (!open.includes(draft.key) && (await isStillNeeded(draft))) left.push(draft);
      }
      if (!stopped.aborted) setDrafts(left);
    });
    const onChanged = (changes: object): void => {
      if (Object.keys(changes).some(isDraftKey)) refresher.refresh();
    };
    chrome.storage.session.onChanged.addListener(onChanged);
    return () => {
      chrome.storage.session.onChanged.removeListener(onChanged);
      refresher.stop();
    };
  }, []);
  return drafts;
}

export function LeftDraftBanners(): VNode {
  return (
    <>
      {useLeftDrafts().map(({ key, id, title, base }) => (
        <Banner
          key={key}
          tone="warning"
          actions={
            <Button small onClick={() => openApp(route(`item/${id}`, { draft: key }))}>
              {t("readerGoOnEditing")}
            </Button>
          }
        >
          {t("readerLeftUnsaved", title.trim() || base.title)}
        </Banner>
      ))}
    </>
  );
}
