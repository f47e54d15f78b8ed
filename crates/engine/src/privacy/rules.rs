//! Editing the site rules, and applying one to what is already stored.

use std::collections::BTreeSet;

use retrace_core::privacy::{default_rules, governing_rule, read_pattern, rule_may_cover_site};
use retrace_protocol::privacy::{ForgottenItems, PurgeRule, Rule, RuleLevel, RuleSet, SetRule};
use retrace_protocol::{Error, ErrorCode, Kind, Result};
use rustc_hash::FxHashSet;

use super::Privacy;
use crate::archive::Removal;
use crate::archive::{Cut, Stored};

const READ_BATCH: usize = 500;

fn pattern_of(typed: &str) -> Result<String> {
    read_pattern(typed).map_err(|problem| Error::bad_field("pattern", problem))
}

/// `rule`, and those of `rules` that may overrule it.
fn with_exceptions(rule: &Rule, rules: &[Rule]) -> Vec<Rule> {
    rules.iter().filter(|it| *it == rule || it.level == RuleLevel::Allow).cloned().collect()
}

impl Privacy {
    /// Stamps each rule that `change` touches, and writes in the ledger how long a lifted one held.
    async fn edit_rules(&self, change: impl FnOnce(&mut Vec<Rule>)) -> Result<()> {
        let mut transaction = self.archive.begin().await;
        let (meta, now) = (&mut transaction.meta, self.archive.now());
        let before = meta.rules.clone();
        change(&mut meta.rules);
        let ended = Vec::from_iter(before.iter().filter(|rule| !meta.rules.contains(rule)));
        ended.iter().for_each(|rule| meta.note_lifted(rule, now));
        let begun = meta.rules.iter().filter(|rule| !before.contains(rule));
        for pattern in BTreeSet::from_iter(begun.chain(ended).map(|rule| rule.pattern.clone())) {
            let stamp = meta.stamp(now);
            meta.rule_purges.remove(&pattern);
            meta.rule_edits.insert(pattern, stamp);
        }
        transaction.make_urgent();
        transaction.commit().await
    }

    pub(super) async fn set_rule(&self, SetRule { pattern, level }: SetRule) -> Result<RuleSet> {
        let mut rule = Rule { pattern: pattern_of(&pattern)?, level, group: None };
        self.edit_rules(|rules| match rules.iter_mut().find(|own| own.pattern == rule.pattern) {
            Some(own) => (own.level, rule.group) = (level, own.group),
            None => rules.push(rule.clone()),
        })
        .await?;
        let rules = self.archive.meta.borrow().rules.clone();
        let cuts = self.cuts_for(&rule, &rules).await?;
        let framing = cuts.iter().filter(|(_, cut)| matches!(cut, Cut::Framed(_)));
        let framing = framing.map(|(stored, _)| stored.item.id).collect();
        Ok(RuleSet { matches: cuts.iter().map(|(it, _)| it.item.id).collect(), framing, rule })
    }

    /// What applying `rule` to the past takes from each item.
    pub(crate) async fn cuts_for(&self, rule: &Rule, rules: &[Rule]) -> Result<Vec<(Stored, Cut)>> {
        let (items, rules) = (self.breaking(rule, rules).await?, with_exceptions(rule, rules));
        let covers =
            |key: &str| rule.level != RuleLevel::Allow && governing_rule(&rules, key) == Some(rule);
        let framing = self.framing(&items, covers).await?;
        let cut = if rule.level == RuleLevel::Nothing { Cut::Whole } else { Cut::Text };
        Ok(items.into_iter().map(|stored| (stored, cut.clone())).chain(framing).collect())
    }

    pub(super) async fn remove_rule(&self, typed: &str) -> Result<()> {
        // As it is stored, it need not be a pattern that could be typed today.
        let is_stored = self.archive.meta.borrow().rules.iter().any(|rule| rule.pattern == typed);
        let pattern = if is_stored { typed.to_owned() } else { pattern_of(typed)? };
        self.edit_rules(|rules| rules.retain(|rule| rule.pattern != pattern)).await
    }

    pub(super) async fn reset_rules(&self) -> Result<()> {
        self.edit_rules(|rules| {
            let mut own = std::mem::replace(rules, default_rules());
            own.retain(|rule| rule.group.is_none());
            rules.retain(|default| own.iter().all(|rule| rule.pattern != default.pattern));
            rules.extend(own);
        })
        .await
    }

    /// The stored items, in the Trash too, that hold more than `rule` lets in among `rules`.
    async fn breaking(&self, rule: &Rule, rules: &[Rule]) -> Result<Vec<Stored>> {
        if rule.level == RuleLevel::Allow {
            return Ok(Vec::new());
        }
        let rules = with_exceptions(rule, rules);
        let sites = self
            .archive
            .catalog
            .borrow()
            .sites_where(|site| rule_may_cover_site(&rule.pattern, site));
        let suspects = self.archive.ids_where(|entry| {
            (entry.kind != Kind::Visit || rule.level == RuleLevel::Nothing)
                && sites.get(entry.site as usize) == Some(&true)
        });
        let mut found = Vec::new();
        for ids in suspects.chunks(READ_BATCH) {
            self.archive.give_way().await;
            let stored = self.archive.stored(ids).await?.into_iter();
            found.extend(stored.filter(|stored| {
                let mut urls = [&stored.item.url].into_iter().chain(stored.keys().skip(1));
                urls.any(|url| governing_rule(&rules, url) == Some(rule))
            }));
        }
        Ok(found)
    }

    pub(super) async fn purge_rule(
        &self,
        PurgeRule { pattern, ids }: PurgeRule,
    ) -> Result<ForgottenItems> {
        let pattern = pattern_of(&pattern)?;
        let mut transaction = self.undo.begin_in_steps().await;
        let rules = &transaction.meta.rules;
        let missing = || Error::new(ErrorCode::NotFound, "pattern: there is no such rule");
        let rule = rules.iter().find(|rule| rule.pattern == pattern).ok_or_else(missing)?;
        let (shown, mut cuts) = (FxHashSet::from_iter(ids), self.cuts_for(rule, rules).await?);
        let now = self.archive.now();
        for (mut spared, _) in cuts.extract_if(.., |(it, _)| !shown.contains(&it.item.id)) {
            // So that another device, on hearing of this purge, leaves it too.
            spared.touched_at = now;
            transaction.put(spared, None);
        }
        let changed = self.archive.take_out(&mut transaction, cuts, Removal::Erase).await?;
        transaction.meta.rule_purges.insert(pattern, now);
        self.conclude_forgetting(transaction, changed).await
    }
}
