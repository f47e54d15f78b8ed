// Says what was forgotten, offers Undo, and names the loci that still hold its text.

import type { VNode } from "preact";
import type { ForgottenItems, Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Button, Dialog, plural, present, reportDone, type UndoOptions } from "../kit/index.ts";
import { openApp, readerRoute } from "../search/index.ts";

function RemainingLoci({ loci, close }: { loci: Item[]; close: () => void }): VNode {
  return (
    <Dialog
      title={plural("privacyLociRemain", loci.length)}
      onClose={close}
      actions={<Button onClick={close}>{t("uiClose")}</Button>}
    >
      <p>{plural("privacyLociRemainHint", loci.length)}</p>
      <div class="cluster">
        {loci.map(({ id, title }) => (
          <Button key={id} icon="locus" onClick={() => openApp(readerRoute(id)).then(close)}>
            <bdi class="truncate">{title}</bdi>
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

/** `message` is the key of a string that takes the count. */
export function reportForgotten(
  reply: ForgottenItems,
  message: string,
  also: UndoOptions = {},
): void {
  const { forgotten: items, loci, undo } = reply;
  let closeLoci: (() => void) | undefined;
  if (loci.length > 0) {
    present((close) => {
      closeLoci = close;
      return <RemainingLoci loci={loci} close={close} />;
    });
  }
  function onUndone(): unknown {
    closeLoci?.();
    return also.onUndone?.();
  }
  reportDone({ items, undo }, (count) => plural(message, count), { ...also, onUndone });
}
