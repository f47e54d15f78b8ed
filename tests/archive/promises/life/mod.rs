//! A person and their browser. Each step is done to the engine and to the model.

mod checking;
mod reading;
mod removing;

use retrace_engine::testing::{BrowserHistory, Rig};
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
}
