import type { VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useRequest } from "../hooks/index.ts";
import { Banner, Button, FormDialog, formatDate, plural, present, toast } from "../kit/index.ts";

function askToErase(hidden: number): void {
  present((close) => (
    <FormDialog
      danger
      title={plural("privacyEraseHeld", hidden)}
      submitLabel={t("privacyErase")}
      onSubmit={() => request("settleHeld", { restore: false })}
      onClose={close}
    >
      <p>{t("privacyNoUndo")}</p>
    </FormDialog>
  ));
}

async function restore(hidden: number): Promise<void> {
  await request("settleHeld", { restore: true });
  toast(plural("privacyRestored", hidden));
}

/** Shown while pages that were deleted from the browser's history can still be restored. */
export function HeldBanner(): VNode | null {
  const { value: held } = useRequest("held", {});
  if (!held) return null;
  const actions = (
    <>
      <Button small onClick={() => askToErase(held.hidden)}>
        {t("privacyEraseNow")}
      </Button>
      <Button small onClick={() => restore(held.hidden)}>
        {t("privacyRestore")}
      </Button>
    </>
  );
  return (
    <Banner tone="warning" actions={actions}>
      {plural("privacyHeld", held.hidden, formatDate(held.erasesAt))}{" "}
      {held.remaining > 0 && plural("privacyRemaining", held.remaining)}
    </Banner>
  );
}
