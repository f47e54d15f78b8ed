//! The steps that take text out, and the restore that may bring it back.

use retrace_protocol::history::Deletion;
use retrace_protocol::{DAY, Time};
use serde_json::json;

use super::{CHATS, Life, OPEN_SITE, PAGES, is_chat};
use crate::promises::model::Must::*;
use crate::promises::model::Word;

impl Life {
    pub(super) fn forget(&mut self, at: usize, undone: bool) {
        let ids = Vec::from_iter(self.item(at)["id"].as_u64());
        if undone {
            let undo = self.device.ask("forgetItems", json!({"ids": ids}))["undo"].take();
            return undo
                .as_u64()
                .into_iter()
                .for_each(|id| drop(self.device.ask("undo", json!({"id": id}))));
        }
        let gone = self.device.ask("forget", json!({"url": self.addresses[at].url}));
        if gone["forgotten"] != 0 {
            self.addresses[at].forgotten_at = Some(self.now());
        }
        self.words_at(at).for_each(Word::forget);
    }

    pub(super) fn forget_since(&mut self, after: Time) {
        let preview = self
            .device
            .ask("previewForget", json!({"filter": {"after": after}, "allReading": true}));
        let ids =
            Vec::from_iter(preview["candidates"].as_array().unwrap().iter().map(|it| &it["id"]));
        self.device.ask("forgetItems", json!({"ids": ids, "after": after}));
        (0..self.addresses.len()).for_each(|at| self.remove_since(at, after));
    }

    fn remove_since(&mut self, at: usize, time: Time) {
        self.addresses[at].disturbed_at = self.now();
        for word in self.words_at(at).filter(|word| word.must != BeNowhere) {
            match word.stored.filter(|_| word.must != Nothing) {
                Some(stored) if stored < time => {}
                Some(_) => {
                    word.forget();
                    word.barred = Some(is_chat(at));
                }
                None => word.perhaps_forget(),
            }
            word.barred = word.barred.or(Some(false).filter(|_| !is_chat(at)));
        }
    }

    pub(super) fn block_or_unblock(&mut self, purge: bool) {
        self.blocked = !self.blocked;
        self.rule_changes.push(self.now());
        let mut rule = json!({"pattern": "blocked", "level": "nothing"});
        if !self.blocked {
            return drop(self.device.ask("removeRule", rule));
        }
        rule["ids"] = self.device.ask("setRule", rule.clone())["matches"].take();
        if purge {
            self.device.ask("purgeRule", rule);
            self.words
                .iter_mut()
                .filter(|word| word.at < OPEN_SITE)
                .for_each(|word| word.must = BeNowhere);
        }
    }

    /// The person's latest visits, or all.
    pub(super) fn delete_history(&mut self, since: Option<Time>) {
        let now = self.now();
        let from = since.unwrap_or(0).max(now - 90 * DAY);
        let tagged = Vec::from_iter(
            (0..self.addresses.len()).map(|at| self.item(at)["tags"] == json!(["keep"])),
        );
        let mut deleted = Vec::new();
        for address in &mut self.addresses {
            deleted.push(address.visits.iter().copied().find(|&time| time >= from));
            address.visits.retain(|&time| time < from && time >= now - 90 * DAY);
        }
        self.tell_of_deletion(since);
        for (at, first_deleted) in deleted.into_iter().enumerate().filter(|(at, _)| !tagged[*at]) {
            let is_sure = !self.addresses[at].saved_now;
            self.addresses[at].disturbed_at = self.now();
            for word in self.words_at(at) {
                match (since, word.stored) {
                    (_, Some(stored)) if stored < from => {}
                    (None, Some(_)) if is_sure && word.must == BeFound => word.must = BeInTrash,
                    (None, _) => word.perhaps_trash(),
                    (Some(_), _) if first_deleted.is_none() => {}
                    (Some(_), Some(stored)) if Some(stored) < first_deleted => {}
                    (Some(_), Some(_)) if is_sure && word.must == BeFound => {
                        word.forget();
                        word.barred = Some(is_chat(at));
                    }
                    (Some(_), _) => word.perhaps_forget(),
                }
                word.barred = word.barred.or(Some(false).filter(|_| !is_chat(at)));
            }
        }
    }

    fn tell_of_deletion(&mut self, since: Option<Time>) {
        let now = self.now();
        let deletion = match since {
            Some(since) => self.history.delete(now, |_, time| time >= since),
            // The model takes the browser to have held all of its 90 days.
            None => Deletion { held_since: None, ..self.history.clear(now) },
        };
        self.history.report(&self.device.engine, &[deletion]).unwrap();
    }

    pub(super) fn trash(&mut self, at: usize) {
        self.addresses[at].disturbed_at = self.now() + 200_000;
        self.words_at(at).filter(|word| word.is_kept()).for_each(|word| word.must = BeInTrash);
    }

    pub(super) fn age_limit(&mut self) {
        let oldest_kept = self.now() - 30 * DAY;
        for at in 0..self.addresses.len() {
            let item = self.item(at);
            let last_seen = item["seen"].as_array().and_then(|seen| seen.last()?.as_i64());
            let is_old =
                last_seen.is_some_and(|it| it.max(self.addresses[at].touched_at) < oldest_kept);
            if is_old && item["tags"] == json!([]) {
                self.addresses[at].disturbed_at = self.now() + 200_000;
                self.words_at(at).for_each(Word::perhaps_trash);
            }
        }
        self.device.configure(json!({"maxAgeDays": 30}));
        self.device.settle();
        self.device.configure(json!({"maxAgeDays": null}));
    }

    pub(super) fn restore(&mut self) {
        let Some((file, held)) = self.backup.clone() else { return };
        self.device.import(&file);
        for word in held {
            let word = &mut self.words[word];
            if !(word.forgotten && word.must == BeNowhere) {
                word.perhaps_store();
                word.stored = None;
            }
        }
        // "Save now" lifts what was forgotten or withheld, which an older backup still holds.
        for at in
            (PAGES..PAGES + CHATS).filter(|&at| self.addresses[at].saved_now).collect::<Vec<_>>()
        {
            self.words_at(at).for_each(|word| word.barred = word.barred.filter(|it| *it));
        }
    }
}
