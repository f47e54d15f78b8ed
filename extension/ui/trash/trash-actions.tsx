// Restoring or forgetting some of the Trash. Each button says how many items it acts on.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { Button, FormDialog, plural, present, reportDone } from "../kit/index.ts";
import { useNeverKeep } from "../privacy/index.tsx";

function ForgetTrashed({ ids, onClose }: { ids: number[]; onClose: () => void }): VNode {
  const never = useNeverKeep(ids);
  async function forget(): Promise<void> {
    const { note, undo: onUndone, offerRest } = await never.apply();
    const done = await request("emptyTrash", { ids });
    reportDone(done, (items) => plural("privacyForgotten", items), { note, onUndone });
    offerRest(ids);
  }
  return (
    <FormDialog
      danger
      title={plural("trashForgetAsk", ids.length)}
      submitLabel={plural("privacyForgetCount", ids.length)}
      disabled={never.incomplete}
      onSubmit={forget}
      onClose={onClose}
    >
      <p>{t("trashForgetEffect")}</p>
      <p class="muted">{t("privacyForgetUndo")}</p>
      {never.fields}
    </FormDialog>
  );
}

function askToForget(ids: number[]): void {
  present((close) => <ForgetTrashed ids={ids} onClose={close} />);
}

interface TrashActionsProps {
  ids: number[];
  scope: "all" | "group" | "ticked";
}

export function TrashActions({ ids, scope }: TrashActionsProps): VNode {
  const [busy, setBusy] = useState(false);

  async function restore(click: MouseEvent): Promise<void> {
    // By the second half of a double click, other items may lie under the pointer.
    if (click.detail > 1) return;
    setBusy(true);
    const done = await request("restoreFromTrash", { ids }).finally(() => setBusy(false));
    reportDone(done, (items) => plural("trashRestored", items));
  }

  return (
    <div class="cluster">
      <Button small busy={busy} onClick={restore}>
        {plural(`trashRestore_${scope}`, ids.length)}
      </Button>
      <Button small onClick={() => askToForget(ids)}>
        {plural(`trashForget_${scope}`, ids.length)}
      </Button>
    </div>
  );
}
