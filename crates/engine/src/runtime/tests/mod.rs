//! The runtime over a clock, workers and an engine that move only when a test says so.

mod deadlines;
mod encoders;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::executor::LocalPool;
use futures::task::LocalSpawnExt;
use retrace_protocol::Time;

use super::uptime::TICK;
use super::{Encoders, Model, Task, WorkerId, Workers};
use crate::platform::Clock;
use crate::testing::TestHost;

type HeldWorker = (Model, Option<Task>);

/// Each running worker, with its model and its task.
#[derive(Clone, Default)]
struct HeldWorkers(Rc<RefCell<BTreeMap<WorkerId, HeldWorker>>>);

impl Workers for HeldWorkers {
    fn start(&self, worker: WorkerId, model: Model) {
        self.0.borrow_mut().insert(worker, (model, None));
    }

    fn post(&self, worker: WorkerId, task: &Task) {
        let before = self.0.borrow_mut().get_mut(&worker).unwrap().1.replace(task.clone());
        assert_eq!(before, None, "a worker takes one task at a time");
    }

    fn end(&self, worker: WorkerId) {
        self.0.borrow_mut().remove(&worker);
    }
}

/// What a future gave, and when.
type Ended<T> = Rc<RefCell<Option<(Time, T)>>>;

struct World {
    pool: RefCell<LocalPool>,
    clock: Rc<TestHost>,
    workers: HeldWorkers,
    encoders: Rc<Encoders>,
}

impl World {
    fn new(cores: usize) -> Self {
        let (clock, workers) = (Rc::new(TestHost::default()), HeldWorkers::default());
        let encoders = Rc::new(Encoders::new(clock.clone(), Box::new(workers.clone()), cores));
        Self { pool: RefCell::default(), clock, workers, encoders }
    }

    fn spawn<T: 'static>(&self, work: impl Future<Output = T> + 'static) -> Ended<T> {
        let (ended, clock) = (Ended::default(), self.clock.clone());
        let noted = ended.clone();
        let work = async move {
            let output = work.await;
            noted.replace(Some((clock.now(), output)));
        };
        self.pool.borrow().spawner().spawn_local(work).unwrap();
        self.run();
        ended
    }

    fn run(&self) {
        self.pool.borrow_mut().run_until_stalled();
    }

    /// As when the computer sleeps: nothing runs in between.
    fn jump(&self, milliseconds: Time) {
        self.clock.advance(milliseconds);
        self.run();
    }

    fn pass(&self, milliseconds: Time) {
        let until = self.clock.now() + milliseconds;
        while self.clock.now() < until {
            let next = self.clock.next_alarm();
            self.jump(next.unwrap_or(until).min(until) - self.clock.now());
        }
    }

    /// Stands in for the runtime, for tests of the encoders alone.
    fn ticking(self) -> Self {
        let (clock, encoders) = (self.clock.clone(), self.encoders.clone());
        self.spawn(async move {
            loop {
                clock.sleep(TICK).await;
                encoders.tick();
            }
        });
        self
    }
}
