//! Every request gets one truthful reply by its deadline, whatever stalls or dies.

use std::cell::Cell;

use async_trait::async_trait;
use futures::FutureExt;
use futures::future::{AbortHandle, abortable, pending};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_protocol::{Effect, Error, ErrorCode, Request, Result, Terms};
use serde_json::json;

use super::super::driver::{IDLE, STUCK, STUCK_OPENING};
use super::super::{Runtime, Service, Stop};
use super::*;
use crate::embedding::Embedder;
use crate::transfer::ImportFile;
use crate::{Lane, Reply};

/// What a piece of work does: it waits for each of these times in turn, and then ends so.
#[derive(Debug, Clone)]
struct Script(Vec<Time>, End);

#[derive(Debug, Clone, Copy, PartialEq)]
enum End {
    Succeeds,
    Fails,
    Stalls,
}

const AT_ONCE: Script = Script(Vec::new(), End::Succeeds);

/// When things happened to one piece of work.
#[derive(Debug, Clone, Default)]
struct Trace {
    advanced: Vec<Time>,
    finished: Option<Time>,
    released: Option<Time>,
}

struct NoteRelease<'a>(&'a Scripted, &'a RefCell<Trace>);

impl Drop for NoteRelease<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().released = Some(self.0.clock.now());
    }
}

struct Scripted {
    clock: Rc<TestHost>,
    /// By the number that a request carries.
    work: RefCell<Vec<(Script, Rc<RefCell<Trace>>)>>,
    /// One for each attempt. Later ones succeed at once.
    openings: RefCell<Vec<Script>>,
    opening: RefCell<Trace>,
    /// While set, the embedding lane keeps asking it for a vector.
    embedder: RefCell<Option<Rc<Encoders>>>,
    upkeep_steps: Cell<u32>,
}

impl Scripted {
    async fn play(&self, Script(waits, end): Script, trace: &RefCell<Trace>) -> Result<()> {
        let _noted = NoteRelease(self, trace);
        trace.borrow_mut().advanced.push(self.clock.now());
        for wait in waits {
            self.clock.sleep(wait).await;
            trace.borrow_mut().advanced.push(self.clock.now());
        }
        if end == End::Stalls {
            pending::<()>().await;
        }
        trace.borrow_mut().finished = Some(self.clock.now());
        if end == End::Fails { Err(Error::new(ErrorCode::Storage, "")) } else { Ok(()) }
    }
}

#[async_trait(?Send)]
impl Service for Scripted {
    async fn handle(&self, request: Request, _: Vec<Rc<dyn ImportFile>>) -> Result<Reply> {
        let shown = format!("{request:?}");
        let number: usize = shown.split('#').nth(1).unwrap().parse().unwrap();
        let (script, trace) = self.work.borrow()[number].clone();
        self.play(script, &trace).await?;
        Ok(Reply { json: number.to_string(), bytes: None })
    }

    async fn step(&self, lane: Lane) -> bool {
        let embedder = self.embedder.borrow().clone();
        match (lane, embedder) {
            (Lane::Upkeep, _) => self.upkeep_steps.update(|steps| steps + 1),
            (Lane::Embedding, Some(embedder)) => return embedder.embed_query("").await.is_ok(),
            _ => {}
        }
        false
    }
}

#[derive(Debug)]
struct Sent {
    number: usize,
    terms: Terms,
    at: Time,
    trace: Rc<RefCell<Trace>>,
    reply: Ended<Result<String, ErrorCode>>,
}

impl Sent {
    fn outcome(&self) -> Option<Result<(), ErrorCode>> {
        self.reply.borrow().clone().map(|(_, outcome)| outcome.map(drop))
    }
}

struct Running {
    world: World,
    service: Rc<Scripted>,
    runtime: Runtime,
    stop: Ended<Option<Stop>>,
    killer: AbortHandle,
}

impl Running {
    fn new(openings: Vec<Script>) -> Self {
        let world = World::new(2);
        let service = Rc::new(Scripted {
            clock: world.clock.clone(),
            work: RefCell::default(),
            openings: RefCell::new(openings),
            opening: RefCell::default(),
            embedder: RefCell::default(),
            upkeep_steps: Cell::default(),
        });
        let opened = service.clone();
        let open = Box::new(move || {
            let service = opened.clone();
            let opening = async move {
                let script = service.openings.borrow_mut().pop().unwrap_or(AT_ONCE);
                service.play(script, &service.opening).await?;
                Ok(service as Rc<dyn Service>)
            };
            opening.boxed_local()
        });
        let (runtime, running) = Runtime::start(world.clock.clone(), world.encoders.clone(), open);
        let (running, killer) = abortable(running);
        let stop = world.spawn(running.map(Result::ok));
        Self { world, service, runtime, stop, killer }
    }

    fn ready() -> Self {
        let running = Self::new(Vec::new());
        running.send("adopt", AT_ONCE);
        running
    }

    fn send(&self, name: &str, script: Script) -> Sent {
        self.send_aged(name, script, 0)
    }

    fn send_aged(&self, name: &str, script: Script, age: Time) -> Sent {
        let (number, trace) = (self.service.work.borrow().len(), Rc::default());
        self.service.work.borrow_mut().push((script, Rc::clone(&trace)));
        let mark = format!("#{number}#");
        let request = Request::parse(json!({
            "type": name, "url": mark, "query": mark, "searchBox": "box", "question": mark,
            "items": [{"url": mark, "title": ""}], "settings": {&mark: 0}, "keys": {},
            "candidates": [],
        }));
        let (request, at) = (request.unwrap(), self.world.clock.now());
        let terms = request.terms();
        let reply = self.runtime.submit(request, Vec::new(), at - age);
        let reply = reply.map(|reply| reply.map(|it| it.json).map_err(|error| error.code));
        Sent { number, terms, at, trace, reply: self.world.spawn(reply) }
    }

    fn stop(&self) -> Option<Stop> {
        self.stop.borrow().and_then(|(_, stop)| stop)
    }
}

fn scripts() -> impl Strategy<Value = Script> {
    let wait = prop_oneof![4 => 1..2_000i64, 2 => 1..40_000i64, 1 => 1..200_000i64];
    let end = prop_oneof![3 => Just(End::Succeeds), 1 => Just(End::Fails), 1 => Just(End::Stalls)];
    (prop::collection::vec(wait, 0..4), end).prop_map(|(waits, end)| Script(waits, end))
}

/// A request's type, work and age on arrival, and the time until the next.
fn arrivals() -> impl Strategy<Value = (&'static str, Script, Time, Time)> {
    let names = vec!["adopt", "spellingsOf", "search", "forget", "configure", "add", "ask"];
    let age = prop_oneof![5 => Just(0), 1 => 0..40_000i64];
    (prop::sample::select(names), scripts(), age, prop_oneof![0..1_000i64, 0..30_000i64])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_request_gets_one_truthful_reply_by_its_deadline(
        openings in prop::collection::vec(scripts(), 0..3),
        arrivals in prop::collection::vec(arrivals(), 1..20),
        killed_after in prop::option::weighted(0.2, 0..20usize),
    ) {
        let running = Running::new(openings);
        let mut all = vec![running.send("adopt", AT_ONCE)];
        for (nth, (name, script, age, pause)) in arrivals.into_iter().enumerate() {
            all.push(running.send_aged(name, script, age));
            running.world.pass(pause);
            if killed_after == Some(nth) {
                running.killer.abort();
                running.world.run();
            }
        }
        running.world.pass(10 * IDLE);
        let ended_at = running.stop.borrow().expect("the runtime ends by itself").0;
        let opening = running.service.opening.borrow().advanced.clone();

        for Sent { number, terms, at, trace, reply } in all {
            let (replied_at, outcome) = reply.take().expect("it is answered");
            let Trace { advanced, finished, released } = trace.take();
            let began_at = advanced.first().copied();

            // No stretch without progress that counts is longer than the deadline.
            let opened = opening.iter().filter(|&&time| began_at.is_none_or(|began| time <= began));
            let own = advanced.iter().filter(|_| terms.deadline.renews);
            let mut marks = Vec::from_iter(opened.chain(own).copied().chain([at, replied_at]));
            marks.retain(|time| (at..=replied_at).contains(time));
            marks.sort_unstable();
            prop_assert!(marks.windows(2).all(|it| it[1] - it[0] <= terms.deadline.milliseconds));

            prop_assert!(began_at.is_none_or(|time| time <= replied_at), "it ran after its reply");
            let is_write = terms.effect != Effect::Reads;
            if is_write && began_at.is_some() {
                prop_assert_eq!(released, finished.or(Some(ended_at)), "a write was dropped");
            }
            match outcome {
                Ok(json) => prop_assert_eq!((json, finished), (number.to_string(), Some(replied_at))),
                Err(ErrorCode::TimedOut | ErrorCode::Cancelled) => {
                    prop_assert!(began_at.is_none() || (!is_write && released == Some(replied_at)));
                }
                Err(ErrorCode::Unconfirmed) => prop_assert!(is_write && began_at.is_some()),
                Err(code) => prop_assert!(matches!(code, ErrorCode::Storage | ErrorCode::EngineStopped)),
            }
        }
    }
}

#[test]
fn long_work_that_makes_progress_is_not_failed_nor_is_a_write_that_waits_for_it() {
    let running = Running::new(vec![Script(vec![5_000; 400], End::Succeeds)]);
    let during_upgrade = [running.send("adopt", AT_ONCE), running.send("get", AT_ONCE)];
    running.world.pass(2_000_000);
    assert_eq!(during_upgrade.map(|sent| sent.outcome()), [Some(Ok(())); 2]);

    let bulk = running.send("add", Script(vec![60_000; 30], End::Succeeds));
    let behind = running.send("forget", Script(vec![1_800_000], End::Succeeds));
    running.world.pass(1_800_000);
    assert_eq!(bulk.outcome(), Some(Ok(())));
    assert_eq!(behind.outcome(), Some(Err(ErrorCode::Unconfirmed)));
    assert!(behind.trace.borrow().finished.is_some());
}

#[test]
fn a_sleeping_computer_fails_nothing() {
    let running = Running::ready();
    let sent = running.send("forget", Script(vec![10 * IDLE + 1_000], End::Succeeds));
    running.world.jump(10 * IDLE);
    running.world.pass(1_000);
    assert_eq!((sent.outcome(), running.stop()), (Some(Ok(())), None));
}

#[test]
fn a_request_that_arrives_after_its_deadline_never_runs() {
    let running = Running::ready();
    let sent = running.send_aged("forget", AT_ONCE, 31_000);
    assert_eq!(sent.outcome(), Some(Err(ErrorCode::TimedOut)));
    assert!(sent.trace.borrow().advanced.is_empty());
}

#[test]
fn a_newer_search_from_the_same_box_drops_the_older() {
    let running = Running::ready();
    let older = running.send("search", Script(Vec::new(), End::Stalls));
    let newer = running.send("search", AT_ONCE);
    assert_eq!([older.outcome(), newer.outcome()], [Some(Err(ErrorCode::Cancelled)), Some(Ok(()))]);
    assert!(older.trace.borrow().released.is_some());
}

#[test]
fn a_failure_to_open_is_reported_at_once_and_the_next_request_tries_again() {
    let running = Running::new(vec![Script(vec![100], End::Fails)]);
    let first = [running.send("adopt", AT_ONCE), running.send("get", AT_ONCE)];
    running.world.pass(100);
    assert_eq!(first.map(|sent| sent.outcome()), [Some(Err(ErrorCode::Storage)); 2]);
    assert_eq!(running.send("get", AT_ONCE).outcome(), Some(Err(ErrorCode::EngineStopped)));
    running.world.pass(5_000);
    assert_eq!(running.service.upkeep_steps.get(), 0, "nothing runs without the settings");
    running.send("adopt", AT_ONCE);
    assert_eq!(running.send("get", AT_ONCE).outcome(), Some(Ok(())));
}

#[test]
fn an_opening_or_a_write_that_stalls_for_good_ends_the_runtime() {
    let opening = Running::new(vec![Script(Vec::new(), End::Stalls)]);
    opening.send("adopt", AT_ONCE);
    opening.world.pass(STUCK_OPENING);
    let writing = Running::ready();
    writing.send("forget", Script(Vec::new(), End::Stalls));
    writing.world.pass(STUCK);
    assert_eq!([opening.stop(), writing.stop()], [Some(Stop::Stuck); 2]);
}

#[test]
fn upkeep_and_idle_release_go_on_while_the_model_is_silent() {
    let running = Running::ready();
    running.service.embedder.replace(Some(running.world.encoders.clone()));
    running.world.pass(IDLE);
    assert_eq!(running.stop(), None);
    assert!(Time::from(running.service.upkeep_steps.get()) >= IDLE / TICK);
    running.world.pass(60_000);
    assert_eq!(running.stop(), Some(Stop::Idle));
    assert!(running.world.workers.0.borrow().is_empty());
}
