//! Time, as deadlines count it.

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;

use retrace_protocol::Time;

use crate::platform::Clock;

/// Deadlines and watchdogs are checked this often, and resting lanes are tried again.
pub const TICK: Time = 500;
/// A longer gap between two readings means that the computer slept or its clock was set.
const LONGEST_GAP: Time = 4 * TICK;

/// The time in which work had a chance to run. It must be read at every tick.
pub struct Uptime {
    clock: Rc<dyn Clock>,
    read_at: Cell<Time>,
    total: Cell<Time>,
}

impl Uptime {
    pub fn new(clock: Rc<dyn Clock>) -> Self {
        Self { read_at: Cell::new(clock.now()), total: Cell::new(0), clock }
    }

    pub fn now(&self) -> Time {
        let now = self.clock.now();
        let passed = (now - self.read_at.replace(now)).clamp(0, LONGEST_GAP);
        self.total.set(self.total.get() + passed);
        self.total.get()
    }
}

/// When some work last advanced, which is when something that it awaited last woke it.
#[derive(Clone)]
pub struct Progress(Rc<Cell<Time>>);

impl Progress {
    pub fn watch<F: Future>(
        uptime: &Rc<Uptime>,
        work: F,
    ) -> (Self, impl Future<Output = F::Output> + use<F>) {
        let progress = Self(Rc::new(Cell::new(uptime.now())));
        let (noted, uptime, mut work) = (progress.clone(), uptime.clone(), Box::pin(work));
        let watched = poll_fn(move |context| {
            let polled = work.as_mut().poll(context);
            noted.0.set(uptime.now());
            polled
        });
        (progress, watched)
    }

    pub fn at(&self) -> Time {
        self.0.get()
    }
}
