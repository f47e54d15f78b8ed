//! The queue for the local models, and the workers that run them.
//!
//! Passages go out one at a time, so a query waits for at most one. A worker is started for a job,
//! and ended when it is idle, has failed or has gone silent.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures::TryStreamExt;
use futures::channel::oneshot;
use futures::stream::FuturesUnordered;
use retrace_protocol::{Error, ErrorCode, Result, Time};
use serde::Serialize;

use super::uptime::Uptime;
use crate::platform::Clock;

/// Each worker holds its own copy of the model.
const MAX_WORKERS: usize = 4;
/// Each this many passages, asked for without a break, earn one more worker.
const PASSAGES_PER_WORKER: usize = 64;
const BREAK: Time = 2_000;
/// On battery, the pause after each passage: about twice the time that one takes.
const BATTERY_REST: Time = 50;
/// A model's first worker stays long enough to serve a run of searches.
const EMBEDDER_IDLE: Time = 120_000;
const RERANKER_IDLE: Time = 30_000;
/// The others only bridge batches.
const EXTRA_IDLE: Time = 3_000;
/// A worker that has a job and says nothing for this long is given up.
pub const SILENCE: Time = 20_000;

pub type WorkerId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Model {
    Embedder,
    Multilingual,
    Reranker,
}

/// A model's urgent jobs, which somebody waits for, go before its passages.
#[derive(Clone, Copy)]
enum Queue {
    Urgent(Model),
    Passages(Model),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Task {
    Embed { text: String },
    Rerank { query: String, passage: String },
}

/// Threads that each run one model. They report, later and never from within these calls, to
/// [`Encoders::loading`] and [`Encoders::finished`].
pub trait Workers {
    fn start(&self, worker: WorkerId, model: Model);
    fn post(&self, worker: WorkerId, task: &Task);
    fn end(&self, worker: WorkerId);
}

type Outcome = oneshot::Sender<Result<Vec<f32>>>;

struct Job {
    task: Task,
    outcome: Outcome,
}

struct Worker {
    id: WorkerId,
    model: Model,
    job: Option<Outcome>,
    /// When it was last given a job, or last reported.
    active_at: Time,
}

#[derive(Default)]
struct State {
    workers: Vec<Worker>,
    started: WorkerId,
    /// By model.
    urgent: [VecDeque<Job>; 3],
    passages: [VecDeque<Job>; 3],
    backlog: usize,
    last_passage_at: Time,
    on_battery: bool,
    loading_reports: u64,
}

impl State {
    fn queue(&mut self, queue: Queue) -> &mut VecDeque<Job> {
        match queue {
            Queue::Urgent(model) => &mut self.urgent[model as usize],
            Queue::Passages(model) => &mut self.passages[model as usize],
        }
    }

    fn next_wanted(&mut self, queue: Queue) -> Option<Job> {
        std::iter::from_fn(|| self.queue(queue).pop_front()).find(|job| !job.outcome.is_canceled())
    }
}

pub struct Encoders {
    clock: Rc<dyn Clock>,
    uptime: Uptime,
    workers: Box<dyn Workers>,
    cores: usize,
    state: RefCell<State>,
}

impl Encoders {
    pub fn new(clock: Rc<dyn Clock>, workers: Box<dyn Workers>, cores: usize) -> Self {
        Self {
            uptime: Uptime::new(clock.clone()),
            clock,
            workers,
            cores,
            state: RefCell::default(),
        }
    }

    pub fn set_on_battery(&self, on_battery: bool) {
        self.state.borrow_mut().on_battery = on_battery;
        self.dispatch();
    }

    /// The worker has read more of its model.
    pub fn loading(&self, worker: WorkerId) {
        let state = &mut *self.state.borrow_mut();
        if let Some(worker) = state.workers.iter_mut().find(|it| it.id == worker) {
            worker.active_at = self.uptime.now();
            state.loading_reports += 1;
        }
    }

    /// The worker's job has given a vector, a score as a list of one, or the reason why not.
    pub fn finished(&self, worker: WorkerId, outcome: Result<Vec<f32>, String>) {
        let mut state = self.state.borrow_mut();
        let Some(found) = state.workers.iter_mut().find(|it| it.id == worker) else { return };
        found.active_at = self.uptime.now();
        let (mut job, model, has_failed) = (found.job.take(), found.model, outcome.is_err());
        if has_failed {
            // A search that has left and asked again must hear of it, or it would ask for ever.
            if job.as_ref().is_some_and(Outcome::is_canceled) {
                job = state.next_wanted(Queue::Urgent(model)).map(|next| next.outcome);
            }
            self.end(&mut state, worker);
        }
        drop(state);
        let failed = |why| Error::new(ErrorCode::Model, format!("The local model failed: {why}"));
        if let Some(job) = job {
            let _may_be_unwanted = job.send(outcome.map_err(failed));
        }
        // After a failure, the rest of its batch is first withdrawn.
        if !has_failed {
            self.dispatch();
        }
    }

    /// Ends the workers that have been idle or silent for too long.
    pub fn tick(&self) {
        let now = self.uptime.now();
        self.dispatch();
        let state = self.state.borrow();
        let overdue = state.workers.iter().enumerate().filter(|&(index, worker)| {
            let is_first = state.workers[..index].iter().all(|other| other.model != worker.model);
            let limit = match worker.model {
                _ if worker.job.is_some() => SILENCE,
                _ if !is_first => EXTRA_IDLE,
                Model::Embedder | Model::Multilingual => EMBEDDER_IDLE,
                Model::Reranker => RERANKER_IDLE,
            };
            now - worker.active_at >= limit
        });
        let overdue = Vec::from_iter(overdue.map(|(_, worker)| worker.id));
        drop(state);
        overdue.into_iter().for_each(|id| self.finished(id, Err("it stopped answering".into())));
    }

    /// Ends every worker, and cancels what is unfinished.
    pub fn close(&self) {
        self.state.take().workers.iter().for_each(|worker| self.workers.end(worker.id));
    }

    fn end(&self, state: &mut State, worker: WorkerId) {
        state.workers.retain(|other| other.id != worker);
        self.workers.end(worker);
    }

    /// Half of the cores are left to the person, and are often only hyperthreads anyway.
    fn passage_workers(&self, state: &State) -> usize {
        let earned = state.backlog.div_ceil(PASSAGES_PER_WORKER);
        if state.on_battery { 1 } else { earned.min(self.cores / 2).clamp(1, MAX_WORKERS) }
    }

    fn dispatch(&self) {
        let state = &mut *self.state.borrow_mut();
        let earned = self.passage_workers(state);
        self.hand_out(state, Queue::Urgent(Model::Reranker), 1);
        for model in [Model::Embedder, Model::Multilingual] {
            let running = state.workers.iter().filter(|it| it.model == model).count();
            self.hand_out(state, Queue::Urgent(model), running.max(1));
            self.hand_out(state, Queue::Passages(model), earned);
        }
    }

    /// Gives a job from the front of `queue` to each free one of its model's first `count` workers.
    fn hand_out(&self, state: &mut State, queue: Queue, count: usize) {
        let (Queue::Urgent(model) | Queue::Passages(model)) = queue;
        for nth in 0..count {
            let index =
                (0..state.workers.len()).filter(|&at| state.workers[at].model == model).nth(nth);
            if index.is_some_and(|at| state.workers[at].job.is_some()) {
                continue;
            }
            let Some(job) = state.next_wanted(queue) else { return };
            let index = index.unwrap_or_else(|| {
                state.started += 1;
                self.workers.start(state.started, model);
                state.workers.push(Worker { id: state.started, model, job: None, active_at: 0 });
                state.workers.len() - 1
            });
            let worker = &mut state.workers[index];
            (worker.job, worker.active_at) = (Some(job.outcome), self.uptime.now());
            self.workers.post(worker.id, &job.task);
        }
    }

    /// The results of `tasks`, end to end. If one fails or the caller leaves, the rest are dropped.
    async fn perform(&self, queue: Queue, tasks: Vec<Task>) -> Result<Vec<f32>> {
        let stopped = |_| Error::new(ErrorCode::Cancelled, "The local model was stopped");
        let outcomes =
            FuturesUnordered::from_iter(tasks.into_iter().enumerate().map(|(nth, task)| {
                let (outcome, awaited) = oneshot::channel();
                self.state.borrow_mut().queue(queue).push_back(Job { task, outcome });
                async move { awaited.await.map_err(stopped)?.map(|values| (nth, values)) }
            }));
        self.dispatch();
        let results = outcomes.try_collect::<Vec<_>>().await;
        self.dispatch();
        let mut results = results?;
        results.sort_unstable_by_key(|(nth, _)| *nth);
        Ok(results.into_iter().flat_map(|(_, values)| values).collect())
    }

    pub(super) async fn query_vector(&self, model: Model, text: &str) -> Result<Vec<f32>> {
        self.perform(Queue::Urgent(model), vec![Task::Embed { text: text.into() }]).await
    }

    pub(super) async fn passage_vectors(
        &self,
        model: Model,
        mut texts: &[String],
    ) -> Result<Vec<f32>> {
        {
            let state = &mut *self.state.borrow_mut();
            let had_break = self.uptime.now() - state.last_passage_at > BREAK;
            state.backlog = texts.len() + if had_break { 0 } else { state.backlog };
        }
        let mut vectors = Vec::new();
        while !texts.is_empty() {
            let on_battery = self.state.borrow().on_battery;
            let (next, later) = texts.split_at(if on_battery { 1 } else { texts.len() });
            let tasks = next.iter().map(|text| Task::Embed { text: text.clone() }).collect();
            vectors.extend(self.perform(Queue::Passages(model), tasks).await?);
            self.state.borrow_mut().last_passage_at = self.uptime.now();
            texts = later;
            if on_battery {
                self.clock.sleep(BATTERY_REST).await;
            }
        }
        Ok(vectors)
    }

    pub(super) async fn pair(&self, query: &str, passage: &str) -> Result<f32> {
        let task = Task::Rerank { query: query.into(), passage: passage.into() };
        let score = self.perform(Queue::Urgent(Model::Reranker), vec![task]).await?.pop();
        score.ok_or_else(|| Error::new(ErrorCode::Model, "The local model gave no score"))
    }

    pub(super) fn reports(&self) -> u64 {
        self.state.borrow().loading_reports
    }
}
