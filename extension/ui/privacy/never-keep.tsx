// The choice, in a dialog that forgets, to keep those pages or their sites out for good.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RuleSet } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useRequest } from "../hooks/index.ts";
import { Checkbox, plural, present, Segmented } from "../kit/index.ts";
import { PurgeDialog } from "./purge-dialog.tsx";
import { effectOf } from "./set-rule.tsx";

/** With more sites than this, the person says which. */
const TICKED_SITES = 3;

/** The rules that were set. */
export interface KeptOut {
  /** What they do, for the report of what was forgotten. */
  note?: string;
  undo: () => Promise<void>;
  /** Offers to apply them to what else is stored, beyond the items that were `listed` to the person. */
  offerRest: (listed: number[]) => void;
}

interface NeverKeep {
  fields: VNode | null;
  /** It is chosen, but names nothing yet. */
  incomplete: boolean;
  /** Comes before forgetting, so that an open tab cannot save the page again. */
  apply: () => Promise<KeptOut>;
}

interface NeverKeepOptions {
  /** The site that is being forgotten whole. */
  site?: string;
  chosen?: boolean;
}

function offerInTurn([first, ...rest]: (RuleSet & { effect: string })[]): void {
  if (!first) return;
  present((close) => {
    function next(): void {
      close();
      offerInTurn(rest.splice(0));
    }
    return <PurgeDialog {...first} onClose={next} />;
  });
}

async function keepOut(patterns: string[]): Promise<KeptOut> {
  const before = patterns.length > 0 ? await request("rules", {}) : [];
  const set: (RuleSet & { effect: string })[] = [];
  for (const pattern of patterns) {
    const reply = await request("setRule", { pattern, level: "nothing" });
    set.push({ ...reply, effect: await effectOf(reply.rule) });
  }
  return {
    note: set.length > 1 ? t("privacyNeverAdded", `${set.length}`) : set[0]?.effect,
    async undo() {
      for (const { pattern } of set.map(({ rule }) => rule)) {
        const level = before.find((rule) => rule.pattern === pattern)?.level;
        await (level ? request("setRule", { pattern, level }) : request("removeRule", { pattern }));
      }
    },
    offerRest(listed) {
      const settled = new Set(listed);
      const left = set.map((it) => ({
        ...it,
        matches: it.matches.filter((id) => !settled.has(id)),
      }));
      offerInTurn(left.filter(({ matches }) => matches.length > 0));
    },
  };
}

export function useNeverKeep(ids: number[], { site, chosen }: NeverKeepOptions = {}): NeverKeep {
  const [on, setOn] = useState(chosen ?? false);
  const [wholeSites, setWholeSites] = useState(false);
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const { value, loading } = useRequest("patternsFor", site ? null : { ids }, () => false);
  const { pages = [], sites = [] } = value ?? {};
  const bySite = wholeSites || pages.length === 0;
  const isTicked = (name: string): boolean => choices.get(name) ?? sites.length <= TICKED_SITES;
  const names = sites.map(({ name }) => name);
  const offered = site ? [site] : bySite ? names.filter(isTicked) : pages;
  // Notes have no site to keep out.
  const applies = Boolean(site) || !value || sites.length > 0;
  const patterns = on && applies ? offered : [];

  const asksWhich = on && bySite && sites.length > 1;
  const scopes = [
    { value: false, label: plural("privacyNeverPages", pages.length) },
    { value: true, label: plural("privacyNeverSites", sites.length) },
  ];
  const fields = applies ? (
    <div class="never-keep">
      <Checkbox
        label={t("privacyNeverAgain")}
        hint={asksWhich && t("privacyNeverWhich")}
        checked={on}
        onChange={setOn}
      />
      {on && pages.length > 0 && (
        <Segmented
          label={t("privacyNeverScope")}
          value={bySite}
          options={scopes}
          onChange={setWholeSites}
        />
      )}
      {asksWhich ? (
        <fieldset aria-label={t("privacyNeverScope")}>
          {names.map((name) => (
            <Checkbox
              key={name}
              label={name}
              checked={isTicked(name)}
              onChange={(ticked) => setChoices(new Map([...choices, [name, ticked]]))}
            />
          ))}
        </fieldset>
      ) : (
        patterns.length > 0 && (
          <p class="muted small">
            {t(bySite ? "privacyNeverSiteRule" : "privacyNeverPageRule", patterns.join(", "))}
          </p>
        )
      )}
    </div>
  ) : null;
  const incomplete = on && applies && (loading || patterns.length === 0);
  return { fields, incomplete, apply: () => keepOut(patterns) };
}
