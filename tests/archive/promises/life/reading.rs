//! The steps that bring text in: tabs, visits and imports.

use retrace_protocol::Time;
use serde_json::json;

use super::{Address, Life, OPEN_SITE, is_chat, spelt};
use crate::promises::model::Must::*;
use crate::promises::model::Word;

impl Life {
    pub(super) fn open(&mut self, at: usize) {
        let (now, address) = (self.now(), &mut self.addresses[at]);
        address.tab = Some((now, vec![now; address.shown.len()]));
        address.visits.push(now);
        self.history.add(&address.url, now);
    }

    pub(super) fn show_new_word(&mut self, at: usize) {
        let (now, address) = (self.now(), &mut self.addresses[at]);
        address.shown.push(self.words.len());
        address.tab.iter_mut().for_each(|(_, arrivals)| arrivals.push(now));
        self.words.push(Word::new(at, now));
    }

    pub(super) fn record_visit(&self, at: usize) {
        let Address { url, visits, .. } = &self.addresses[at];
        let visits = Vec::from_iter(
            visits.iter().map(|time| json!({"url": url, "title": "", "time": time})),
        );
        self.device.ask("recordVisits", json!({"visits": visits}));
    }

    /// The tab says what it shows.
    pub(super) fn report(&mut self, at: usize, manual: bool) {
        let (now, address) = (self.now(), &self.addresses[at]);
        let (opened_at, arrivals) = address.tab.clone().unwrap();
        let shown = address.shown.clone();
        if shown.is_empty() {
            return;
        }
        let turn = |(index, word): (usize, &usize)| json!({"role": (["user", "assistant"][index % 2]), "text": spelt(*word), "id": format!("m{word}")});
        let capture = json!({
            "url": address.url, "title": "Title", "openedAt": opened_at, "manual": manual,
            "arrivals": Vec::from_iter(arrivals.iter().map(|time| [time, time])),
            "text": Vec::from_iter(shown.iter().map(|word| spelt(*word))).join("\n\n"),
            "turns": Vec::from_iter(shown.iter().enumerate().map(turn)),
            "reachesEnd": true, "live": true,
        });
        self.device.ask(if is_chat(at) { "captureChat" } else { "capturePage" }, capture);

        if self.blocked && at < OPEN_SITE {
            return;
        }
        if manual {
            let address = &mut self.addresses[at];
            (address.saved_now, address.forgotten_at) = (true, None);
            self.words_at(at).for_each(|word| (word.forgotten, word.barred) = (false, Some(false)));
            return shown.into_iter().for_each(|word| self.words[word].store(now));
        }
        let Address { forgotten_at, disturbed_at, .. } = self.addresses[at];
        for (word, arrived) in shown.into_iter().zip(arrivals) {
            // A page is judged by when it was opened too, and a chat by each turn alone.
            let since = if is_chat(at) { arrived } else { opened_at };
            let [in_pause, opened_in_pause, paused] =
                [arrived, since, now].map(|it| self.was_paused(it));
            let was_blocked =
                |time| self.rule_changes.iter().filter(|&&it| it < time).count() % 2 == 1;
            if at < OPEN_SITE && (was_blocked(opened_at) || was_blocked(arrived)) {
                continue;
            }
            let word = &mut self.words[word];
            if is_chat(at) && in_pause && word.must != BeFound && forgotten_at.is_none() {
                let is_surely_unstored = matches!(word.must, BeNowhere | BeInTrash);
                word.barred =
                    if is_surely_unstored { Some(true) } else { word.barred.filter(|it| *it) };
            }
            let was_forgotten = forgotten_at.is_some_and(|time| is_chat(at) || opened_at <= time);
            if in_pause || opened_in_pause || paused || was_forgotten || word.barred == Some(true) {
                continue;
            }
            match since <= disturbed_at || word.barred.is_none() {
                true if word.forgotten
                    && word.must == BeNowhere
                    && arrived <= disturbed_at
                    && is_chat(at) => {}
                true => word.perhaps_store(),
                false => word.store(now),
            }
        }
    }

    pub(super) fn import(&mut self, at: usize) {
        let Address { shown, forgotten_at, disturbed_at, .. } = &self.addresses[at];
        let date = |time: Time| chrono::DateTime::from_timestamp_millis(time).unwrap().to_rfc3339();
        let message = |(index, word): (usize, &usize)| {
            json!({
                "uuid": format!("m{word}"), "sender": (["human", "assistant"][index % 2]),
                "text": spelt(*word), "created_at": date(self.words[*word].written),
            })
        };
        let Some(&first) = shown.first() else { return };
        self.device.import(&json!([{
            "uuid": format!("0000-{at}"), "name": "Title", "created_at": date(self.words[first].written),
            "chat_messages": Vec::from_iter(shown.iter().enumerate().map(message)),
        }]).to_string());
        for &word in shown.iter().filter(|_| forgotten_at.is_none()) {
            let in_pause = self.was_paused(self.words[word].written);
            let word = &mut self.words[word];
            if in_pause && word.must != BeFound {
                word.barred =
                    Some(true).filter(|_| word.must != Nothing && word.must != BeFoundOrInTrash);
            }
            if in_pause || word.barred == Some(true) || (word.forgotten && word.must == BeNowhere) {
                continue;
            }
            match word.written <= *disturbed_at || word.barred.is_none() {
                true => word.perhaps_store(),
                false => word.store(0),
            }
            word.stored = None;
        }
    }
}
