// Settings → Site rules.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Rule, RuleGroup, RuleLevel } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { codedError, request } from "../../shared/messages.ts";
import { useRequest } from "../hooks/index.ts";
import {
  Button,
  Field,
  Icon,
  IconButton,
  plural,
  Select,
  SettingRow,
  SettingsSection,
  TextInput,
  toast,
} from "../kit/index.ts";
import { setRule } from "./set-rule.tsx";

const GROUPS: RuleGroup[] = [
  "webmail",
  "messaging",
  "banks",
  "passwordManagers",
  "health",
  "signIn",
];
const LEVELS = (["nothing", "titleOnly", "allow"] satisfies RuleLevel[]).map((value) => ({
  value,
  label: t(`privacyLevel_${value}`),
}));

function NewRule(): VNode {
  const [pattern, setPattern] = useState("");
  const [level, setLevel] = useState<RuleLevel>("nothing");
  const [error, setError] = useState<string>();

  async function add(event: Event): Promise<void> {
    event.preventDefault();
    try {
      await setRule(pattern, level);
      setPattern("");
      setError(undefined);
    } catch (failure) {
      setError(codedError(failure).message);
    }
  }

  return (
    <form class="inline-form" onSubmit={add}>
      <Field label={t("privacyPattern")} hint={t("privacyPatternHint")} error={error}>
        <TextInput value={pattern} placeholder="example.com/private" onInput={setPattern} />
      </Field>
      <Select label={t("privacyLevel")} value={level} options={LEVELS} onChange={setLevel} />
      <Button type="submit" variant="primary" disabled={pattern.trim() === ""}>
        {t("privacyAddRule")}
      </Button>
    </form>
  );
}

async function remove({ pattern, level }: Rule): Promise<void> {
  await request("removeRule", { pattern });
  const run = (): Promise<unknown> => request("setRule", { pattern, level });
  toast(t("privacyRuleRemoved", pattern), { label: t("uiUndo"), run });
}

function RuleList({ rules }: { rules: Rule[] }): VNode {
  return (
    <ul class="rule-list">
      {rules.map((rule) => (
        <li key={rule.pattern}>
          <code class="grow truncate">{rule.pattern}</code>
          <Select
            label={t("privacyLevelOf", rule.pattern)}
            value={rule.level}
            options={LEVELS}
            onChange={(level) => setRule(rule.pattern, level)}
          />
          <IconButton
            icon="trash"
            label={t("privacyRemoveRule", rule.pattern)}
            onClick={() => remove(rule)}
          />
        </li>
      ))}
    </ul>
  );
}

export function RulesSettings(): VNode {
  const { value: rules = [] } = useRequest("rules", {});
  const byGroup = Map.groupBy(rules, (rule) => rule.group);
  const own = byGroup.get(null);
  const reset = (): Promise<void> =>
    request("resetRules", {}).then(() => toast(t("privacyRulesReset")));
  return (
    <>
      <SettingsSection title={t("privacyOwnRules")} description={t("privacyOwnRulesHint")}>
        <NewRule />
        {own && <RuleList rules={own} />}
      </SettingsSection>
      <SettingsSection title={t("privacyDefaultRules")} description={t("privacyDefaultRulesHint")}>
        {GROUPS.map((group) => (
          <details key={group} class="rule-group">
            <summary>
              <Icon name="chevronRight" size={14} />
              <span class="grow field-label">{t(`privacyGroup_${group}`)}</span>
              <span class="muted">{plural("privacyRules", byGroup.get(group)?.length ?? 0)}</span>
            </summary>
            <RuleList rules={byGroup.get(group) ?? []} />
          </details>
        ))}
        <SettingRow label={t("privacyReset")} hint={t("privacyResetHint")}>
          <Button onClick={reset}>{t("privacyResetRules")}</Button>
        </SettingRow>
      </SettingsSection>
    </>
  );
}
