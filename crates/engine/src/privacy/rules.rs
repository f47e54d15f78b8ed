//! Editing the site rules, and applying one to what is already stored.

use retrace_core::privacy::{default_rules, governing_rule, read_pattern};
use retrace_protocol::privacy::{Forgotten, Rule, RuleLevel, RuleSet, SetRule};
use retrace_protocol::{Error, ErrorCode, Kind, Result};

use super::Forgetting;
use crate::Engine;
use crate::archive::{Body, Stored};

const READ_BATCH: usize = 2_000;

fn pattern_of(typed: &str) -> Result<String> {
    read_pattern(typed).map_err(|problem| Error::bad_field("pattern", problem))
}

impl Engine {
    pub(super) async fn set_rule(&self, SetRule { pattern, level }: SetRule) -> Result<RuleSet> {
        let pattern = pattern_of(&pattern)?;
        let mut transaction = self.begin().await;
        let rules = &mut transaction.meta.rules;
        let at = rules.iter().position(|rule| rule.pattern == pattern).unwrap_or(rules.len());
        if at == rules.len() {
            rules.push(Rule { pattern, level, group: None });
        }
        rules[at].level = level;
        let rule = rules[at].clone();
        transaction.commit().await?;
        Ok(RuleSet { matches: self.breaking(&rule).await?.len() as u32, rule })
    }

    pub(super) async fn remove_rule(&self, pattern: &str) -> Result<()> {
        let pattern = pattern_of(pattern)?;
        let mut transaction = self.begin().await;
        transaction.meta.rules.retain(|rule| rule.pattern != pattern);
        transaction.commit().await
    }

    pub(super) async fn reset_rules(&self) -> Result<()> {
        let mut transaction = self.begin().await;
        let mut own = std::mem::replace(&mut transaction.meta.rules, default_rules());
        own.retain(|rule| rule.group.is_none());
        transaction
            .meta
            .rules
            .retain(|default| own.iter().all(|rule| rule.pattern != default.pattern));
        transaction.meta.rules.extend(own);
        transaction.commit().await
    }

    /// The stored items that hold more than `rule` lets in.
    async fn breaking(&self, rule: &Rule) -> Result<Vec<Stored>> {
        if rule.level == RuleLevel::Allow {
            return Ok(Vec::new());
        }
        let mut rules = self.meta.borrow().rules.clone();
        rules.retain(|other| other == rule || other.level == RuleLevel::Allow);
        let host = rule.pattern.split('/').next().unwrap_or("");
        let host_ending = host.rsplit('*').next().unwrap_or("");
        let suspects = self.ids_where(|entry| {
            (entry.kind != Kind::Visit || rule.level == RuleLevel::Nothing)
                && self.catalog.borrow().site_name(entry.site).ends_with(host_ending)
        });
        let mut found = Vec::new();
        for ids in suspects.chunks(READ_BATCH) {
            let stored = self.stored(ids).await?.into_iter();
            found.extend(
                stored.filter(|stored| governing_rule(&rules, &stored.item.url) == Some(rule)),
            );
        }
        Ok(found)
    }

    pub(super) async fn purge_rule(&self, pattern: &str) -> Result<Forgotten> {
        let pattern = pattern_of(pattern)?;
        let mut transaction = self.begin().await;
        let rule = transaction.meta.rules.iter().find(|rule| rule.pattern == pattern).cloned();
        let rule =
            rule.ok_or_else(|| Error::new(ErrorCode::NotFound, "pattern: there is no such rule"))?;
        let items = self.breaking(&rule).await?;
        let forgotten = items.len() as u32;
        if rule.level == RuleLevel::Nothing {
            self.forget_in(&mut transaction, &items, Forgetting::WhileExcluded).await?;
        } else {
            self.assist_forget(&mut transaction, &items).await?;
            transaction.purge();
            for mut stored in items {
                stored.item.kind = Kind::Visit;
                stored.item.notices.clear();
                transaction.put(stored, Some(Body::default()));
            }
        }
        transaction.commit().await?;
        Ok(Forgotten { forgotten })
    }
}
