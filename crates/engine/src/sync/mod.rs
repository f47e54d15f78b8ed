//! One archive on several devices. `docs/internals/sync.md` gives the design and the format.
//!
//! All that is kept at one address is an *entry*. Devices send whole entries in encrypted *packs*,
//! each with its *lineage*, which says without any clock whether one state grew out of another.

mod compact;
mod entry;
mod ledger;
mod library;
mod lineage;
mod local;
mod merging;
mod pack;
mod receive;
mod removals;
mod round;
mod send;
mod set_up;
mod settle;
mod state;
#[cfg(test)]
mod tests;
mod turn;
mod webdav;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use retrace_protocol::sync::{
    SyncDevice, SyncKey, SyncPlace, SyncProgress, SyncRequest, SyncStage, SyncStatus, Synced,
};
use retrace_protocol::{Error, ErrorCode, Event, Result, Time};
use rustc_hash::FxHashMap;

use self::lineage::Editor;
use self::removals::Recent;
use self::round::Round;
use self::state::State;
use self::turn::Turn;
pub use self::webdav::{DavPlace, DavRequest, Network};
use crate::archive::{Archive, Commit, Subscriber};
use crate::embedding::Embedding;
use crate::platform::Places;
use crate::privacy::Privacy;
use crate::recovery_key::RecoveryKey;
use crate::reply::{Reply, answer};
use crate::undo::UndoBuffer;

const POLL: Time = 60_000;
/// A server may lock out whoever goes on trying a wrong password.
const POLL_WHEN_REFUSED: Time = 15 * POLL;
/// Changes gather for this long, and for up to the second while their vectors are being made.
const GATHERING: [Time; 2] = [15_000, 45_000];

pub(crate) struct Syncer {
    archive: Rc<Archive>,
    embedding: Rc<Embedding>,
    privacy: Rc<Privacy>,
    undo: Rc<UndoBuffer>,
    places: Rc<dyn Places>,
    /// As stored. `None` while sync is off.
    state: RefCell<Option<State>>,
    turn: Turn,
    /// Rises to make the round that is under way give up.
    interruptions: Cell<u32>,
    editor: Editor,
    /// Removals may be stored that the ledger has not taken in.
    has_removals: Cell<bool>,
    recent: Recent,
    /// When the oldest change that waits to go out was made.
    changed_at: Cell<Option<Time>>,
    is_urgent: Cell<bool>,
    tried_at: Cell<Option<Time>>,
    synced_at: Cell<Option<Time>>,
    problem: RefCell<Option<Error>>,
    progress: Cell<Option<SyncProgress>>,
    /// By name: the size that each had, and when it was tried.
    unreadable: RefCell<FxHashMap<String, (Option<u64>, Time)>>,
    counts: Cell<Synced>,
}

impl Syncer {
    pub(crate) async fn open(
        archive: &Rc<Archive>,
        embedding: &Rc<Embedding>,
        privacy: &Rc<Privacy>,
        undo: &Rc<UndoBuffer>,
        places: Rc<dyn Places>,
    ) -> Result<Self> {
        Ok(Self {
            state: State::load(archive).await?.into(),
            archive: archive.clone(),
            embedding: embedding.clone(),
            privacy: privacy.clone(),
            undo: undo.clone(),
            places,
            turn: Turn::default(),
            interruptions: Cell::default(),
            editor: Editor::default(),
            has_removals: true.into(),
            recent: Recent::default(),
            changed_at: Cell::default(),
            is_urgent: Cell::default(),
            tried_at: Cell::default(),
            synced_at: Cell::default(),
            problem: RefCell::default(),
            progress: Cell::default(),
            unreadable: RefCell::default(),
            counts: Cell::default(),
        })
    }

    pub(crate) async fn handle(&self, request: SyncRequest) -> Result<Reply> {
        use SyncRequest::*;
        let told = |key: RecoveryKey| SyncKey { key: key.text() };
        match request {
            StartSync(call) => answer(call, async |call| self.start(call).await.map(told)).await,
            SyncNow(call) => {
                answer(call, async |_| self.sync(true).await.map(|()| self.counts.take())).await
            }
            StopSync(call) => answer(call, async |_| self.stop().await).await,
            GetSyncStatus(call) => answer(call, async |_| Ok(self.status())).await,
            GetRecoveryKey(call) => {
                answer(call, async |_| Ok(RecoveryKey::stored(&self.archive).await?.map(told)))
                    .await
            }
            NewRecoveryKey(call) => answer(call, async |_| Ok(told(RecoveryKey::generate()))).await,
        }
    }

    /// Called every second even when idle. True if anything was sent or received.
    pub(crate) async fn step(&self) -> bool {
        if !self.is_due() || self.turn.is_taken() {
            return false;
        }
        let before = self.counts.get();
        self.sync(false).await.is_ok() && self.counts.get() != before
    }

    fn is_due(&self) -> bool {
        let since = |time: Time| (self.archive.now() - time).abs();
        let is_on = self.state.borrow().is_some();
        let Some(tried) = self.tried_at.get().map(since).filter(|_| is_on) else { return is_on };
        match self.problem.borrow().as_ref().map(|problem| problem.code) {
            Some(ErrorCode::Forbidden) => tried >= POLL_WHEN_REFUSED,
            _ if self.is_urgent.get() => true,
            Some(_) => tried >= POLL,
            None => match self.changed_at.get().map(since) {
                Some(waited) => waited >= GATHERING[usize::from(self.embedding.unembedded() > 0)],
                None => tried >= POLL,
            },
        }
    }

    /// With `is_asked_for`, nothing is put off until later.
    async fn sync(&self, is_asked_for: bool) -> Result<()> {
        let _turn = self.turn.take().await;
        self.changed_at.take();
        self.is_urgent.take();
        let outcome = async { Round::new(self, is_asked_for).await?.run().await }.await;
        self.embedding.expect_vectors(false);
        self.progress.take();
        let now = Some(self.archive.now());
        self.tried_at.set(now);
        if outcome.is_ok() {
            self.synced_at.set(now);
        }
        self.problem.replace(outcome.clone().err().filter(|it| it.code != ErrorCode::Cancelled));
        self.announce();
        outcome
    }

    pub(crate) fn is_receiving(&self) -> bool {
        self.progress.get().is_some_and(|it| it.stage == SyncStage::Receiving)
    }

    fn status(&self) -> Option<SyncStatus> {
        let state = self.state.borrow();
        let state = state.as_ref()?;
        let mut place = state.place.clone();
        if let SyncPlace::Webdav(account) = &mut place {
            account.password.clear();
        }
        let devices = state.devices.iter().map(|(&id, device)| SyncDevice {
            name: device.name.clone(),
            sent_at: device.sent_at,
            is_this_one: id == state.device,
        });
        Some(SyncStatus {
            place,
            devices: devices.collect(),
            synced_at: self.synced_at.get().or(state.synced_at),
            progress: self.progress.get(),
            problem: self.problem.borrow().clone(),
            unreadable: self.unreadable.borrow().len() as u32,
        })
    }

    fn show(&self, stage: SyncStage, done: f64) {
        self.turn.note_progress();
        let progress = Some(SyncProgress { stage, done: (done * 100.0).floor() / 100.0 });
        if self.progress.replace(progress) != progress {
            self.announce();
        }
    }

    fn announce(&self) {
        self.archive.host.announce(Event::Sync { status: self.status() });
    }

    fn interrupt(&self) {
        self.interruptions.update(|count| count + 1);
    }

    /// Puts a state in force that has just been stored, and has the next step act on it.
    fn start_over(&self, state: Option<State>) {
        self.state.replace(state);
        self.editor.start_anew();
        self.tried_at.take();
        self.synced_at.take();
        self.problem.take();
        self.unreadable.take();
        self.announce();
    }
}

impl Subscriber for Syncer {
    fn committing(&self, commit: &mut Commit) {
        if self.state.borrow().is_none() {
            return;
        }
        if removals::note(commit, &self.archive, &self.recent) {
            self.has_removals.set(true);
            self.is_urgent.set(true);
        }
        let (old, new) = (self.archive.meta.borrow(), commit.meta);
        if (old.revision, old.clock, &old.shelves, &old.rule_purges)
            != (new.revision, new.clock, &new.shelves, &new.rule_purges)
        {
            self.changed_at.update(|at| at.or(Some(self.archive.now())));
        }
    }

    fn erasing(&self) {
        self.interrupt();
    }

    fn erased(&self) {
        self.interrupt();
        self.start_over(None);
    }
}
