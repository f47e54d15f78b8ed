// Sets a rule, and says exactly what it now does.

import type { Rule, RuleLevel, RuleSet } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { present, toast } from "../kit/index.ts";
import { PurgeDialog } from "./purge-dialog.tsx";

const STRICTNESS: RuleLevel[] = ["allow", "titleOnly", "nothing"];

function partsOf(pattern: string): { host: string; port: string; path: string } {
  const [, host = "", port = "", path = ""] = /^([^/]*?)(?::(\d+))?(\/.*)?$/.exec(pattern) ?? [];
  return { host, port, path };
}

function scopeOf(pattern: string): string {
  const { host, port, path } = partsOf(pattern);
  const isNumeric = /^\[|^\d+(\.\d+){3}$/.test(host);
  const kind =
    host === "*" ? "all" : host.includes("*") ? "like" : host.includes(".") ? "site" : "name";
  const sites = isNumeric ? host : t(`privacyScope_${kind}`, host);
  const served = port ? t("privacyScope_port", sites, port) : sites;
  return path ? t("privacyScope_path", served, path) : served;
}

/** The rule that keeps the page's text out, if one does. */
async function ruleAt(url: string): Promise<Rule | undefined> {
  const { skipped } = await request("pageState", { url });
  return skipped?.reason === "rule" ? skipped.rule : undefined;
}

export async function effectOf({ pattern, level }: Rule): Promise<string> {
  const [rules, there] = await Promise.all([
    request("rules", {}),
    ruleAt(`https://${pattern.replaceAll("*", "any")}`),
  ]);
  if (there && STRICTNESS.indexOf(there.level) > STRICTNESS.indexOf(level)) {
    return t("privacyRuleOverruled", there.pattern);
  }
  const effect = t(`privacyRuleSet_${level}`, scopeOf(pattern));
  const hasOpposite = rules.some((other) => (other.level === "allow") !== (level === "allow"));
  return hasOpposite ? `${effect} ${t("privacyRuleExceptions")}` : effect;
}

/** Allows the site of `url` in a way that beats any title-only rule over that page. */
export async function allowSiteOf(url: string): Promise<void> {
  const allow = (pattern: string): Promise<RuleSet> =>
    request("setRule", { pattern, level: "allow" });
  // A rule with a path outranks one without, so the allowing rule takes the same path.
  const { path } = partsOf((await ruleAt(url))?.pattern ?? "");
  const { rule } = await allow(new URL(url).hostname + path);
  // One with a port, or a longer name, can still outrank it.
  const still = await ruleAt(url);
  if (still?.level === "titleOnly") await allow(still.pattern);
  toast(t("privacyRuleSet_allow", scopeOf(rule.pattern)));
}

/** Sets a rule, then offers to apply it to what is already stored. */
export async function setRule(typed: string, level: RuleLevel): Promise<void> {
  const { rule, matches, framing } = await request("setRule", { pattern: typed, level });
  const effect = await effectOf(rule);
  if (matches.length === 0) return toast(effect);
  present((close) => <PurgeDialog {...{ rule, matches, framing, effect }} onClose={close} />);
}
