// Confirms erasing everything and, with sync on, asks whether on this device or on all.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useSyncStatus } from "../hooks/index.ts";
import { Checkbox, FormDialog, Segmented, toast, withdrawUndo } from "../kit/index.ts";

async function erase(everywhere: boolean): Promise<void> {
  await request("eraseEverything", { everywhere });
  withdrawUndo();
  toast(t("privacyErasedAll"));
}

export function EraseDialog({ onClose }: { onClose: () => void }): VNode {
  const [sure, setSure] = useState(false);
  const [reach, setReach] = useState<"here" | "all">("here");
  const syncs = Boolean(useSyncStatus());
  const reaches = (["here", "all"] as const).map((value) => ({
    value,
    label: t(`privacyEraseOn_${value}`),
  }));
  return (
    <FormDialog
      danger
      title={t("privacyEraseAllAsk")}
      submitLabel={t("privacyEraseAll")}
      disabled={!sure}
      onSubmit={() => erase(reach === "all")}
      onClose={onClose}
    >
      <p>{t("privacyEraseAllEffect")}</p>
      {syncs && (
        <>
          <div>
            <Segmented
              label={t("privacyEraseOn")}
              value={reach}
              options={reaches}
              onChange={setReach}
            />
          </div>
          <p>{t(`privacyEraseOnEffect_${reach}`)}</p>
        </>
      )}
      <p class="muted">{t("privacyEraseAllKeeps")}</p>
      <Checkbox label={t("privacyEraseAllSure")} checked={sure} onChange={setSure} />
    </FormDialog>
  );
}
