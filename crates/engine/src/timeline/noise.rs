//! Tells what a person passes through out of habit from what they went to read.

use std::net::IpAddr;

use retrace_core::privacy::governing_rule;
use retrace_protocol::Kind;
use retrace_protocol::privacy::{Rule, RuleLevel};
use rustc_hash::FxHashMap;

use crate::archive::catalog::{Catalog, Entry};

/// An address that was opened on this many days is a habit, such as an inbox or a front page.
const HABIT_DAYS: usize = 5;
/// First labels of the hosts that serve a tool, with a new address for each view.
const TOOL_HOSTS: [&str; 6] = ["accounts", "auth", "calendar", "login", "mail", "meet"];
const LOCAL_ENDINGS: [&str; 3] = ["localhost", "local", "test"];

pub struct Noise<'a> {
    catalog: &'a Catalog,
    rules: &'a [Rule],
    is_tool: FxHashMap<u32, bool>,
}

/// The archive has only its title, and the person has done nothing with it.
pub fn is_bare(entry: &Entry) -> bool {
    entry.kind == Kind::Visit && !entry.curated
}

impl<'a> Noise<'a> {
    pub fn new(catalog: &'a Catalog, rules: &'a [Rule]) -> Self {
        Self { catalog, rules, is_tool: FxHashMap::default() }
    }

    pub fn is_routine(&mut self, entry: &Entry) -> bool {
        if entry.curated || entry.kind == Kind::Conversation {
            return false;
        }
        let judge = || is_tool(self.catalog.site_name(entry.site), self.rules);
        entry.seen.len() >= HABIT_DAYS || *self.is_tool.entry(entry.site).or_insert_with(judge)
    }
}

/// Webmail, a messenger, a calendar, or a server of the person's own.
fn is_tool(site: &str, rules: &[Rule]) -> bool {
    let is_limited = |rule: &Rule| rule.level != RuleLevel::Allow;
    site.split('.').next().is_some_and(|label| TOOL_HOSTS.contains(&label))
        || site.rsplit('.').next().is_some_and(|label| LOCAL_ENDINGS.contains(&label))
        || site.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || governing_rule(rules, &format!("https://{site}/")).is_some_and(is_limited)
}
