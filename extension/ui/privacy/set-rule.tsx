import type { RuleLevel } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { FormDialog, plural, present, toast } from "../kit/index.ts";

/** Sets a rule, then offers to apply it to what is already stored. */
export async function setRule(typed: string, level: RuleLevel): Promise<void> {
  const { rule, matches } = await request("setRule", { pattern: typed, level });
  const { pattern } = rule;
  if (matches.length === 0) return toast(t(`privacyRuleSet_${level}`, pattern));
  const purge = async (): Promise<void> => {
    const { forgotten } = await request("purgeRule", { pattern, ids: matches });
    toast(plural(`privacyPurged_${level}`, forgotten));
  };
  present((close) => (
    <FormDialog
      danger
      title={t("privacyPurgeTitle")}
      submitLabel={plural(`privacyPurge_${level}`, matches.length)}
      onSubmit={purge}
      onClose={close}
    >
      <p>{t(`privacyRuleSet_${level}`, pattern)}</p>
      <p>{plural("privacyPurgeMatches", matches.length)}</p>
    </FormDialog>
  ));
}
