//! A browser's history in memory, which talks to the engine as the service worker does.

use std::collections::BTreeMap;

use retrace_protocol::history::{AddressVisits, Deletion, ItemVisits, VisitsToCheck};
use retrace_protocol::{Result, Time};
use serde_json::json;

use super::send;
use crate::Engine;

#[derive(Default)]
pub struct BrowserHistory {
    visits: BTreeMap<String, Vec<Time>>,
    confirmed_to: u64,
}

impl BrowserHistory {
    pub fn add(&mut self, url: &str, time: Time) {
        self.visits.entry(url.to_owned()).or_default().push(time);
    }

    /// What follows every change to the archive.
    pub fn confirm(&mut self, engine: &Engine) -> Result<()> {
        let (found, reached) = self.look_up(engine, "unconfirmed", self.confirmed_to)?;
        send(engine, json!({"type": "confirmVisits", "at": engine.archive.now(), "found": found}))?;
        self.confirmed_to = reached;
        Ok(())
    }

    /// Gives the event for deleting the visits that pass `test`.
    pub fn delete(&mut self, at: Time, test: impl Fn(&str, Time) -> bool) -> Deletion {
        let held_since = self.visits.values().flatten().min().copied().or(Some(at));
        self.visits.iter_mut().for_each(|(url, times)| times.retain(|&time| !test(url, time)));
        let urls = self.visits.extract_if(.., |_, times| times.is_empty()).map(|it| it.0).collect();
        Deletion { at, followed: true, all_history: false, held_since, urls, just_visited: vec![] }
    }

    pub fn clear(&mut self, at: Time) -> Deletion {
        Deletion { all_history: true, urls: Vec::new(), ..self.delete(at, |_, _| true) }
    }

    pub fn report(&self, engine: &Engine, deletions: &[Deletion]) -> Result<()> {
        let (found, _) = self.look_up(engine, "all", 0)?;
        send(engine, json!({"type": "historyRemoved", "deletions": deletions, "found": found}))?;
        Ok(())
    }

    fn look_up(
        &self,
        engine: &Engine,
        scope: &str,
        mut after: u64,
    ) -> Result<(Vec<ItemVisits>, u64)> {
        let mut found = Vec::new();
        loop {
            let reply =
                send(engine, json!({"type": "visitsToCheck", "scope": scope, "after": after}))?;
            let VisitsToCheck { mut items, reached, done } =
                serde_json::from_value(reply).expect("the reply has its own type");
            for AddressVisits { url, times } in items.iter_mut().flat_map(|it| &mut it.addresses) {
                *times = self.visits.get(url).cloned().unwrap_or_default();
            }
            found.extend(items);
            if done {
                return Ok((found, reached));
            }
            after = reached;
        }
    }
}
