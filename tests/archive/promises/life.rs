//! A person and their browser. Each step is done to the engine and to the model.

use retrace_engine::testing::{BrowserHistory, Rig};
use retrace_protocol::history::Deletion;
use retrace_protocol::{DAY, Time, UNTIL_RESUMED};
use serde_json::{Value, json};

use super::device::Device;
use super::model::Must::*;
use super::model::Word;

pub const PAGES: usize = 3;
pub const CHATS: usize = 2;
/// The pages before this one are on the site that a rule can block.
const OPEN_SITE: usize = 2;

#[derive(Debug, Clone, Copy)]
pub enum Step {
    /// The page has a new paragraph, after its old ones or in their place.
    Load {
        at: usize,
        rewritten: bool,
    },
    /// A new paragraph arrives in a tab that is open.
    Grow(usize),
    Write(usize),
    Reopen(usize),
    Import(usize),
    SaveNow(usize),
    /// Of a new address, which only the history reports.
    Visit,
    CopyHistory,
    PauseOrResume,
    Forget {
        at: usize,
        undone: bool,
    },
    /// The time of the last so many steps.
    ForgetLatest(usize),
    BlockOrUnblock {
        purge: bool,
    },
    DeleteLatestHistory(usize),
    ClearHistory,
    TagOrUntag(usize),
    Move(usize),
    DeleteProject,
    AgeLimit,
    Months,
    RestoreTrash,
    EmptyTrash,
    BackUp,
    Restore,
    Reinstall,
    Restart,
}

impl Step {
    pub fn may_remove_or_return(self) -> bool {
        use Step::*;
        !matches!(self, Load { .. } | Grow(_) | Write(_) | Visit | PauseOrResume | Move(_) | BackUp)
    }
}

#[derive(Default)]
struct Address {
    url: String,
    shown: Vec<usize>,
    /// When its tab was opened, and when each of `shown` appeared there.
    tab: Option<(Time, Vec<Time>)>,
    /// The browser's history.
    visits: Vec<Time>,
    forgotten_at: Option<Time>,
    /// When something of it last may have been removed in another way.
    disturbed_at: Time,
    saved_now: bool,
    touched_at: Time,
}

pub struct Life {
    device: Device,
    history: BrowserHistory,
    words: Vec<Word>,
    addresses: Vec<Address>,
    step_times: Vec<Time>,
    pauses: Vec<(Time, Time)>,
    blocked: bool,
    /// When the rule was set and removed, in turn.
    rule_changes: Vec<Time>,
    project: Option<Value>,
    /// With the words that were anywhere in it.
    backup: Option<(String, Vec<usize>)>,
}

/// Without a shared start or a repeat, so that neither the index nor compression can hide it.
fn spelt(word: usize) -> String {
    let letter = |step: usize| {
        char::from(b'a' + ((word * step + word / 26 * step * step + step) % 26) as u8)
    };
    [1, 3, 5, 7, 9, 11, 15, 17].map(letter).iter().chain(&['q']).collect()
}

fn is_chat(at: usize) -> bool {
    (PAGES..PAGES + CHATS).contains(&at)
}

impl Life {
    pub fn new() -> Self {
        let url = |at: usize| match at {
            _ if is_chat(at) => format!("https://claude.ai/chat/0000-{at}"),
            _ if at < OPEN_SITE => format!("https://blocked.test/{at}"),
            _ => format!("https://open.test/{at}"),
        };
        Self {
            device: Device::install(Rig::default().now()),
            addresses: (0..PAGES + CHATS)
                .map(|at| Address { url: url(at), ..Address::default() })
                .collect(),
            history: BrowserHistory::default(),
            words: Vec::new(),
            step_times: Vec::new(),
            pauses: Vec::new(),
            blocked: false,
            rule_changes: Vec::new(),
            project: None,
            backup: None,
        }
    }

    fn now(&self) -> Time {
        self.device.rig.now()
    }

    fn was_paused(&self, time: Time) -> bool {
        self.pauses.iter().any(|&(from, until)| (from..=until).contains(&time))
    }

    fn item(&self, at: usize) -> Value {
        self.device.ask("get", json!({"url": self.addresses[at].url}))
    }

    fn words_at(&mut self, at: usize) -> impl Iterator<Item = &mut Word> {
        self.words.iter_mut().filter(move |word| word.at == at)
    }

    fn start_of_latest(&self, steps: usize) -> Time {
        self.step_times[self.step_times.len().saturating_sub(steps + 1)]
    }

    pub fn take(&mut self, step: Step) {
        self.history.confirm(&self.device.engine).unwrap();
        self.device.rig.advance(60_000);
        let now = self.now();
        self.step_times.push(now - 30_000);
        match step {
            Step::Load { at, rewritten } => {
                self.addresses[at].shown.retain(|_| !rewritten);
                self.open(at);
                self.show_new_word(at);
                self.report(at, false);
            }
            Step::Grow(at) | Step::Write(at) => {
                if self.addresses[at].tab.is_none() {
                    self.open(at);
                }
                (0..if is_chat(at) { 2 } else { 1 }).for_each(|_| self.show_new_word(at));
                self.report(at, false);
            }
            Step::Reopen(at) | Step::SaveNow(at) => {
                self.open(at);
                self.report(at, matches!(step, Step::SaveNow(_)));
            }
            Step::Import(at) => self.import(at),
            Step::Visit => {
                let (at, word) = (self.addresses.len(), self.words.len());
                let url = format!("https://visited.test/{}", spelt(word));
                self.history.add(&url, now);
                self.addresses.push(Address { url, visits: vec![now], ..Address::default() });
                self.words.push(Word::new(at, now));
                self.record_visit(at);
                if !self.was_paused(now) {
                    self.words[word].store(now);
                }
            }
            Step::CopyHistory => {
                for on in [false, true] {
                    self.device.configure(json!({"history": on}));
                }
                (PAGES + CHATS..self.addresses.len()).for_each(|at| self.record_visit(at));
                let visits = self.words.iter_mut().filter(|word| word.at >= PAGES + CHATS);
                visits.filter(|word| word.must == BeInTrash).for_each(Word::perhaps_store);
            }
            Step::PauseOrResume => {
                let resumes = self.was_paused(now);
                self.device.configure(json!({"pausedUntil": (!resumes).then_some(UNTIL_RESUMED)}));
                match self.pauses.last_mut().filter(|_| resumes) {
                    Some(pause) => pause.1 = now,
                    None => self.pauses.push((now, Time::MAX)),
                }
            }
            Step::Forget { at, undone } => self.forget(at, undone),
            Step::ForgetLatest(steps) => self.forget_since(self.start_of_latest(steps)),
            Step::BlockOrUnblock { purge } => self.block_or_unblock(purge),
            Step::DeleteLatestHistory(steps) => {
                self.delete_history(Some(self.start_of_latest(steps)))
            }
            Step::ClearHistory => self.delete_history(None),
            Step::TagOrUntag(at) => {
                let item = self.item(at);
                let (add, remove) = if item["tags"] == json!([]) {
                    (json!(["keep"]), json!([]))
                } else {
                    (json!([]), json!(["keep"]))
                };
                if !item.is_null() {
                    self.device.ask(
                        "tagItems",
                        json!({"ids": [item["id"]], "add": add, "remove": remove}),
                    );
                    self.addresses[at].touched_at = now;
                }
            }
            Step::Move(at) => {
                let create =
                    || self.device.ask("createProject", json!({"name": format!("At {now}")}));
                let project = self.project.take().unwrap_or_else(|| create()["id"].take());
                let ids = Vec::from_iter(self.item(at)["id"].as_u64());
                self.device
                    .ask("placeItems", json!({"ids": ids, "project": project, "copy": false}));
                self.project = Some(project);
            }
            Step::DeleteProject => {
                let Some(id) = self.project.take() else { return };
                for at in 0..PAGES + CHATS {
                    if self.item(at)["places"] == json!([{"project": id, "room": null}]) {
                        self.trash(at);
                    }
                }
                self.device.ask("deleteProject", json!({"id": id}));
            }
            Step::AgeLimit => self.age_limit(),
            Step::Months => {
                self.device.rig.advance(100 * DAY);
                let groups = self.device.ask("trash", json!({}));
                let aged = groups.as_array().unwrap().iter().filter(|it| it["reason"] == "agedOut");
                let ids = Vec::from_iter(aged.flat_map(|it| it["ids"].as_array().unwrap()));
                let items = self.device.ask("items", json!({"ids": ids, "trashed": true}));
                for item in items.as_array().unwrap() {
                    let at = self.addresses.iter().position(|it| it.url == item["url"]).unwrap();
                    self.words_at(at)
                        .filter(|word| word.must != BeFound)
                        .for_each(Word::perhaps_forget);
                }
                self.device.settle();
            }
            Step::RestoreTrash => {
                self.device.ask("restoreFromTrash", json!({"ids": self.device.trash()}));
                self.words
                    .iter_mut()
                    .filter(|word| word.is_kept())
                    .for_each(|word| word.must = BeFound);
            }
            Step::EmptyTrash => {
                self.device.ask("emptyTrash", json!({"ids": self.device.trash()}));
                for word in &mut self.words {
                    match word.must {
                        BeInTrash => {
                            word.forget();
                            word.barred = Some(is_chat(word.at));
                        }
                        BeFoundOrInTrash => word.perhaps_forget(),
                        _ => {}
                    }
                }
            }
            Step::BackUp => {
                let file = self.device.backup();
                let held =
                    (0..self.words.len()).filter(|&word| file.contains(&spelt(word))).collect();
                self.backup = Some((file, held));
            }
            Step::Restore => self.restore(),
            Step::Reinstall => {
                let file = self.device.backup();
                self.device = Device::install(self.now() + 1);
                self.history = BrowserHistory::default();
                self.device.import(&file);
                self.pauses.iter_mut().for_each(|pause| pause.1 = pause.1.min(now));
                self.addresses
                    .iter_mut()
                    .for_each(|address| (address.tab, address.visits) = (None, vec![]));
                self.project = None;
            }
            Step::Restart => self.device.restart(),
        }
    }

    fn open(&mut self, at: usize) {
        let (now, address) = (self.now(), &mut self.addresses[at]);
        address.tab = Some((now, vec![now; address.shown.len()]));
        address.visits.push(now);
        self.history.add(&address.url, now);
    }

    fn show_new_word(&mut self, at: usize) {
        let (now, address) = (self.now(), &mut self.addresses[at]);
        address.shown.push(self.words.len());
        address.tab.iter_mut().for_each(|(_, arrivals)| arrivals.push(now));
        self.words.push(Word::new(at, now));
    }

    fn record_visit(&self, at: usize) {
        let Address { url, visits, .. } = &self.addresses[at];
        let visits = Vec::from_iter(
            visits.iter().map(|time| json!({"url": url, "title": "", "time": time})),
        );
        self.device.ask("recordVisits", json!({"visits": visits}));
    }

    /// The tab says what it shows.
    fn report(&mut self, at: usize, manual: bool) {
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

    fn import(&mut self, at: usize) {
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

    fn forget(&mut self, at: usize, undone: bool) {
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

    fn forget_since(&mut self, after: Time) {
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

    fn block_or_unblock(&mut self, purge: bool) {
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
    fn delete_history(&mut self, since: Option<Time>) {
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

    fn trash(&mut self, at: usize) {
        self.addresses[at].disturbed_at = self.now() + 200_000;
        self.words_at(at).filter(|word| word.is_kept()).for_each(|word| word.must = BeInTrash);
    }

    fn age_limit(&mut self) {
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

    fn restore(&mut self) {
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

    pub fn check(&self) {
        let everything = self.device.backup();
        for (number, word) in self.words.iter().enumerate().filter(|(_, word)| word.must != Nothing)
        {
            let text = spelt(number);
            let (is_found, is_held) = (self.device.finds(&text), everything.contains(&text));
            let holds = match word.must {
                BeFound => is_found && is_held,
                BeInTrash => !is_found && is_held,
                BeFoundOrInTrash => is_held,
                BeNowhere | Nothing => !is_found && !is_held,
            };
            assert!(holds, "word {number} is found: {is_found}, is held: {is_held}, {word:?}");
        }
    }

    pub fn check_to_the_last_byte(&mut self) {
        self.device.settle();
        self.device.restart();
        self.check();
        let bytes = self.device.every_byte();
        for (number, word) in
            self.words.iter().enumerate().filter(|(_, word)| word.must == BeNowhere)
        {
            assert!(!bytes.contains(&spelt(number)), "word {number} is still on disk, {word:?}");
        }
    }
}
