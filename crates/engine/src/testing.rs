//! A platform in memory, whose storage can fail on command and whose clock is set by hand.

mod browser_history;
mod place;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};

use async_trait::async_trait;
use futures::executor::block_on;
use retrace_core::files::{Faults, FileError, MemoryFiles};
use retrace_protocol::{Event, Request, Result, Time};
use retrace_providers::Http;
use retrace_providers::scripted::ScriptedHttp;
use serde_json::Value;

pub use self::browser_history::BrowserHistory;
pub use self::place::MemoryPlace;
use crate::embedding::Embedder;
use crate::embedding::testing::WordHashEmbedder;
use crate::platform::{Batch, Clock, Host, Platform, Store, Table};
use crate::{Engine, Lane};

#[derive(Default)]
pub struct MemoryStore {
    pub rows: RefCell<BTreeMap<(Table, String), Vec<u8>>>,
    pub faults: Faults,
    /// While set, only a write that just deletes succeeds.
    pub is_full: Cell<bool>,
}

#[async_trait(?Send)]
impl Store for MemoryStore {
    async fn get(&self, table: Table, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let rows = self.rows.borrow();
        Ok(keys.iter().map(|key| rows.get(&(table, key.clone())).cloned()).collect())
    }

    async fn scan(
        &self,
        table: Table,
        from: &str,
        to: &str,
        limit: u32,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let rows = self.rows.borrow();
        let range = rows.range((table, from.to_owned())..(table, to.to_owned()));
        Ok(range
            .take(limit as usize)
            .map(|((_, key), value)| (key.clone(), value.clone()))
            .collect())
    }

    async fn commit(&self, batch: Batch) -> Result<()> {
        self.faults.admit()?;
        if self.is_full.get() && batch.values().any(Option::is_some) {
            return Err(FileError::Full.into());
        }
        let mut rows = self.rows.borrow_mut();
        for (key, value) in batch {
            match value {
                Some(value) => rows.insert(key, value),
                None => rows.remove(&key),
            };
        }
        Ok(())
    }

    async fn erase(&self) -> Result<()> {
        self.faults.admit()?;
        self.rows.take();
        Ok(())
    }

    /// A deleted row leaves nothing behind here.
    fn scrub(&self) {}
}

#[derive(Default)]
pub struct TestHost {
    pub now: Cell<Time>,
    pub utc_offset: Cell<i64>,
    pub languages: RefCell<Vec<String>>,
    pub events: RefCell<Vec<Event>>,
    alarms: RefCell<Vec<(Time, Waker)>>,
}

impl TestHost {
    /// Moves the clock on, and wakes the sleepers whose time has come.
    pub fn advance(&self, milliseconds: Time) {
        let now = self.now() + milliseconds;
        self.now.set(now);
        let due = Vec::from_iter(self.alarms.borrow_mut().extract_if(.., |(at, _)| *at <= now));
        due.into_iter().for_each(|(_, waker)| waker.wake());
    }

    pub fn next_alarm(&self) -> Option<Time> {
        self.alarms.borrow().iter().map(|(at, _)| *at).min()
    }
}

#[async_trait(?Send)]
impl Clock for TestHost {
    fn now(&self) -> Time {
        self.now.get()
    }

    async fn sleep(&self, milliseconds: Time) {
        let until = self.now() + milliseconds;
        poll_fn(|context| {
            if self.now() >= until {
                return Poll::Ready(());
            }
            self.alarms.borrow_mut().push((until, context.waker().clone()));
            Poll::Pending
        })
        .await;
    }

    async fn yield_now(&self) {}
}

thread_local! {
    /// By all the hosts of a test, so that no two draw the same id and every run draws alike.
    pub static IDS_ISSUED: Cell<u64> = const { Cell::new(0) };
}

impl Host for TestHost {
    fn utc_offset(&self, _: Time) -> i64 {
        self.utc_offset.get()
    }

    fn languages(&self) -> Vec<String> {
        self.languages.borrow().clone()
    }

    fn random_id(&self) -> String {
        IDS_ISSUED.set(IDS_ISSUED.get() + 1);
        format!("id-{}", IDS_ISSUED.get())
    }

    fn announce(&self, event: Event) {
        self.events.borrow_mut().push(event);
    }
}

/// What survives an engine: open one, drop it, and open another to play a restart.
#[derive(Clone)]
pub struct Rig {
    pub store: Rc<MemoryStore>,
    pub files: Rc<MemoryFiles>,
    pub host: Rc<TestHost>,
    pub embedder: Rc<dyn Embedder>,
    pub http: Rc<dyn Http>,
    /// Stands in for every place that sync is given.
    pub place: MemoryPlace,
    /// Shared by the store and the files.
    pub faults: Faults,
}

impl Default for Rig {
    fn default() -> Self {
        const NOON_ON_15_JUNE_2026: Time = 1_781_524_800_000;
        let faults = Faults::default();
        Self {
            store: Rc::new(MemoryStore { faults: faults.clone(), ..Default::default() }),
            files: Rc::new(MemoryFiles::with_faults(faults.clone())),
            host: Rc::new(TestHost { now: Cell::new(NOON_ON_15_JUNE_2026), ..Default::default() }),
            embedder: Rc::new(WordHashEmbedder::default()),
            http: Rc::new(ScriptedHttp::default()),
            place: MemoryPlace::default(),
            faults,
        }
    }
}

impl Rig {
    pub fn platform(&self) -> Platform {
        let Self { store, files, host, embedder, http, place, .. } = self.clone();
        Platform { store, files, host, embedder, http, places: Rc::new(place) }
    }

    pub fn open(&self) -> Result<Engine> {
        block_on(Engine::open(self.platform()))
    }

    pub fn now(&self) -> Time {
        self.host.now()
    }

    pub fn advance(&self, milliseconds: Time) {
        self.host.advance(milliseconds);
    }

    /// Lets a quiet minute pass, twice, and runs all the background work that falls due.
    pub fn settle(&self, engine: &Engine) {
        for _ in 0..2 {
            self.advance(60_000);
            while Lane::ALL.map(|lane| block_on(engine.step(lane))).contains(&true) {}
        }
    }
}

/// Sends a message as a page would.
pub fn send(engine: &Engine, message: Value) -> Result<Value> {
    let reply = block_on(engine.handle(Request::parse(message)?, Vec::new()))?;
    Ok(serde_json::from_str(&reply.json).unwrap_or_default())
}
