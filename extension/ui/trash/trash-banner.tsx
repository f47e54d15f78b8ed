// Points to the Trash for as long as something there waits for the person.

import type { VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { Banner, Button, plural } from "../kit/index.ts";
import { openApp } from "../search/index.ts";

export function TrashBanner({ undecided }: { undecided: number }): VNode | null {
  if (undecided === 0) return null;
  const open = (
    <Button small onClick={() => openApp("#trash")}>
      {t("trashOpen")}
    </Button>
  );
  return <Banner actions={open}>{plural("trashWaiting", undecided)}</Banner>;
}
