//! The runtime's one loop: it starts requests, lanes and the opening, and hears when each ends.

use std::cell::Cell;
use std::rc::Rc;

use futures::channel::mpsc::UnboundedReceiver;
use futures::future::{Either, LocalBoxFuture, select};
use futures::stream::{self, FuturesUnordered};
use futures::{FutureExt, StreamExt};
use retrace_protocol::{Error, Result, Time};

use super::in_flight::{InFlight, RequestId};
use super::uptime::{Progress, TICK, Uptime};
use super::{Encoders, Lane, Open, Service, Stop, Submission};
use crate::platform::Clock;
use crate::reply::Reply;

/// Ending is the only way for a WebAssembly module to give memory back.
pub const IDLE: Time = 600_000;
/// Longer than any one wait for a provider.
pub const STUCK: Time = 300_000;
pub const STUCK_OPENING: Time = 120_000;

enum Happened {
    Submitted(Box<Submission>),
    Opened(Result<Rc<dyn Service>>),
    Finished(RequestId, Result<Reply>),
    LaneRested(Lane),
    Ticked,
}

enum Stage {
    Closed,
    Opening(Progress),
    /// It lacks the person's settings, without which nothing may be stored or erased.
    Open(Rc<dyn Service>),
    Ready(Rc<dyn Service>),
}

pub struct Driver {
    clock: Rc<dyn Clock>,
    uptime: Rc<Uptime>,
    encoders: Rc<Encoders>,
    open: Open,
    stage: Stage,
    in_flight: InFlight,
    /// `None` for a lane at rest.
    lanes: [Option<Progress>; Lane::ALL.len()],
    /// By the wall clock, so that a night's sleep counts as idle.
    active_at: Rc<Cell<Time>>,
    tasks: FuturesUnordered<LocalBoxFuture<'static, Happened>>,
}

impl Driver {
    pub fn new(clock: Rc<dyn Clock>, encoders: Rc<Encoders>, open: Open) -> Self {
        let uptime = Rc::new(Uptime::new(clock.clone()));
        Self {
            stage: Stage::Closed,
            in_flight: InFlight::new(uptime.clone()),
            lanes: Default::default(),
            active_at: Rc::new(Cell::new(clock.now())),
            tasks: FuturesUnordered::new(),
            clock,
            uptime,
            encoders,
            open,
        }
    }

    pub async fn run(mut self, inbox: UnboundedReceiver<Submission>) -> Stop {
        let mut inbox = inbox.map(Box::new).map(Happened::Submitted).chain(stream::pending());
        self.await_tick();
        loop {
            let (Either::Left((next, _)) | Either::Right((next, _))) =
                select(inbox.next(), self.tasks.next()).await;
            if let Some(stop) = next.and_then(|happened| self.follow(happened)) {
                self.in_flight.close();
                self.encoders.close();
                return stop;
            }
        }
    }

    fn follow(&mut self, happened: Happened) -> Option<Stop> {
        match happened {
            Happened::Submitted(submission) => {
                let age = (self.clock.now() - submission.sent_at).max(0);
                self.in_flight.admit(*submission, age);
                self.active_at.set(self.clock.now());
            }
            Happened::Opened(Ok(service)) => {
                self.in_flight.postpone(self.uptime.now());
                self.stage = Stage::Open(service);
            }
            Happened::Opened(Err(error)) => {
                self.in_flight.fail_waiting(&error);
                self.stage = Stage::Closed;
            }
            Happened::Finished(id, outcome) => {
                if self.in_flight.finish(id, outcome)
                    && let Stage::Open(service) = &self.stage
                {
                    self.stage = Stage::Ready(service.clone());
                }
                self.active_at.set(self.clock.now());
                self.wake_lanes();
            }
            Happened::LaneRested(lane) => self.lanes[lane as usize] = None,
            Happened::Ticked => return self.tick(),
        }
        self.begin_requests();
        None
    }

    fn begin_requests(&mut self) {
        let begun = match &self.stage {
            Stage::Closed if !self.in_flight.is_empty() => return self.begin_opening(),
            Stage::Closed | Stage::Opening(_) => return,
            // The sender starts over, and hands in the settings first.
            Stage::Open(_) if !self.in_flight.holds_adopt() => {
                return self.in_flight.fail_waiting(&Error::stopped());
            }
            Stage::Open(service) => self.in_flight.begin(service, true),
            Stage::Ready(service) => self.in_flight.begin(service, false),
        };
        for work in begun {
            self.tasks
                .push(work.map(|(id, outcome)| Happened::Finished(id, outcome)).boxed_local());
        }
    }

    fn begin_opening(&mut self) {
        let (progress, opening) = Progress::watch(&self.uptime, (self.open)());
        self.stage = Stage::Opening(progress);
        self.tasks.push(opening.map(Happened::Opened).boxed_local());
    }

    fn wake_lanes(&mut self) {
        let Stage::Ready(service) = &self.stage else { return };
        for lane in Lane::ALL {
            if self.lanes[lane as usize].is_some() {
                continue;
            }
            let (service, clock) = (service.clone(), self.clock.clone());
            let active_at = self.active_at.clone();
            let (progress, steps) = Progress::watch(&self.uptime, async move {
                loop {
                    // Before the first step too, so that a reply leaves ahead of it.
                    clock.yield_now().await;
                    if !service.step(lane).await {
                        return Happened::LaneRested(lane);
                    }
                    active_at.set(clock.now());
                }
            });
            self.lanes[lane as usize] = Some(progress);
            self.tasks.push(steps.boxed_local());
        }
    }

    fn await_tick(&mut self) {
        let clock = self.clock.clone();
        let ticked = async move {
            clock.sleep(TICK).await;
            Happened::Ticked
        };
        self.tasks.push(ticked.boxed_local());
    }

    fn tick(&mut self) -> Option<Stop> {
        if let Stage::Opening(progress) = &self.stage {
            self.in_flight.postpone(progress.at());
        }
        self.in_flight.expire();
        self.encoders.tick();
        if self.is_stuck() {
            return Some(Stop::Stuck);
        } else if self.is_idle() {
            return Some(Stop::Idle);
        }
        self.wake_lanes();
        self.await_tick();
        None
    }

    fn is_stuck(&self) -> bool {
        let now = self.uptime.now();
        if let Stage::Opening(progress) = &self.stage {
            return now - progress.at() >= STUCK_OPENING;
        }
        let mut work = self.lanes.iter().flatten().chain(self.in_flight.writes());
        work.any(|progress| now - progress.at() >= STUCK) && !self.in_flight.has_advancing_write()
    }

    fn is_idle(&self) -> bool {
        self.in_flight.is_empty()
            && self.lanes.iter().all(Option::is_none)
            && !matches!(self.stage, Stage::Opening(_))
            && self.clock.now() - self.active_at.get() > IDLE
    }
}
