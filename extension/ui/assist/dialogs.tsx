// The record of what was sent, and a deep search's candidates.

import type { VNode } from "preact";
import type { Sent } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { Dialog, plural, present } from "../kit/index.ts";
import { SourceList } from "./sources.tsx";

export async function showSent(id: number): Promise<void> {
  const prompts = await request("sent", { id });
  present((close) => (
    <Dialog wide title={t("assistSent")} onClose={close}>
      {prompts.map(promptView)}
    </Dialog>
  ));
}

function promptView({ url, model, messages }: Sent): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: keys must be able to scroll it
    <div class="sent" tabIndex={0}>
      <p>{t("assistSentTo", model, url)}</p>
      {messages.map(({ speaker, text }, at) => (
        <div key={at}>
          <h3>{t(`assistSpeaker_${speaker}`)}</h3>
          <pre>{text}</pre>
        </div>
      ))}
    </div>
  );
}

export async function showCandidates(ids: number[], query: string): Promise<void> {
  const items = await request("items", { ids });
  present((close) => (
    <Dialog wide title={plural("assistCandidates", items.length)} onClose={close}>
      <SourceList numbered hits={items} query={query} />
    </Dialog>
  ));
}
