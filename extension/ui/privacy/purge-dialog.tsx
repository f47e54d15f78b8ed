// Lists what a new rule would remove from the past, and removes exactly what is left ticked.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { RuleSet } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useRequest } from "../hooks/index.ts";
import { FormDialog, plural } from "../kit/index.ts";
import { ItemTicks } from "./item-ticks.tsx";
import { reportForgotten } from "./report-forgotten.tsx";

interface PurgeDialogProps extends RuleSet {
  /** What the rule does from now on. */
  effect: string;
  onClose: () => void;
}

export function PurgeDialog({ rule, matches, framing, effect, onClose }: PurgeDialogProps): VNode {
  const [ticked, setTicked] = useState(() => new Set(matches));
  const { value: trash } = useRequest("trash", {});
  const trashed = useMemo(() => new Set(trash?.flatMap(({ ids }) => ids)), [trash]);
  const framed = useMemo(() => new Set(framing), [framing]);
  const kind = framing.some((id) => ticked.has(id)) ? "framed" : rule.level;
  async function purge(): Promise<void> {
    const reply = await request("purgeRule", { pattern: rule.pattern, ids: [...ticked] });
    reportForgotten(reply, `privacyPurged_${kind}`);
  }
  return (
    <FormDialog
      danger
      wide
      title={t("privacyPurgeTitle")}
      submitLabel={plural(`privacyPurge_${kind}`, ticked.size)}
      disabled={ticked.size === 0}
      onSubmit={purge}
      onClose={onClose}
    >
      <p>{effect}</p>
      <p>{plural("privacyPurgeMatches", matches.length)}</p>
      <ItemTicks
        ids={matches}
        ticked={ticked}
        onChange={setTicked}
        remarks={({ id }) => [
          trashed.has(id) && t("privacyInTrash"),
          framed.has(id) && t("privacyOnlyFrame"),
        ]}
      />
    </FormDialog>
  );
}
