//! The order of the models' work, and the lives of their workers.

use futures::FutureExt;
use retrace_protocol::{ErrorCode, Result};

use super::super::encoders::SILENCE;
use super::*;
use crate::embedding::Embedder;

type Vectors = Ended<Result<Vec<f32>>>;

fn outcome(ended: &Vectors) -> Result<Vec<f32>> {
    ended.take().expect("it has ended").1
}

impl World {
    /// Their texts are the numbers from 0.
    fn passages(&self, count: usize) -> Vectors {
        let (encoders, texts) = (self.encoders.clone(), (0..count).map(|nth| nth.to_string()));
        self.spawn(async move { encoders.embed_passages(&Vec::from_iter(texts)).await })
    }

    fn query(&self) -> Vectors {
        let encoders = self.encoders.clone();
        self.spawn(async move { encoders.embed_query("-1").await })
    }

    fn running(&self) -> Vec<(WorkerId, f32)> {
        let number = |task: &Task| match task {
            Task::Embed { text } | Task::Rerank { passage: text, .. } => text.parse().unwrap(),
        };
        let workers = self.workers.0.borrow();
        workers.iter().filter_map(|(id, (_, task))| Some((*id, number(task.as_ref()?)))).collect()
    }

    fn texts(&self) -> Vec<f32> {
        self.running().into_iter().map(|(_, number)| number).collect()
    }

    fn models(&self) -> Vec<Model> {
        self.workers.0.borrow().values().map(|(model, _)| *model).collect()
    }

    /// The newest busy worker answers with its text as a number. False if none is busy.
    fn finish(&self) -> bool {
        let Some((id, number)) = self.running().pop() else { return false };
        self.workers.0.borrow_mut().get_mut(&id).unwrap().1 = None;
        self.encoders.finished(id, Ok(vec![number]));
        self.run();
        true
    }
}

#[test]
fn a_query_waits_only_for_the_passage_that_is_running() {
    let world = World::new(2);
    world.passages(500);
    let query = world.query();
    for expected in [0.0, -1.0, 1.0] {
        assert_eq!(world.texts(), [expected]);
        world.finish();
    }
    assert_eq!(outcome(&query), Ok(vec![-1.0]));
}

#[test]
fn vectors_keep_their_order_when_workers_finish_out_of_turn() {
    let world = World::new(8);
    let vectors = world.passages(200);
    while world.finish() {}
    assert_eq!(outcome(&vectors), Ok((0..200).map(|nth| nth as f32).collect()));
}

#[test]
fn only_a_large_backlog_uses_more_cores_half_of_them_and_four_at_most() {
    for (cores, passages, workers) in
        [(16, 0, 0), (16, 30, 1), (1, 999, 1), (4, 999, 2), (64, 999, 4)]
    {
        let world = World::new(cores);
        world.passages(passages);
        assert_eq!(world.models().len(), workers, "{passages} passages on {cores} cores");
    }
}

#[test]
fn small_batches_add_up_to_a_backlog_which_a_break_ends() {
    let world = World::new(8).ticking();
    for _ in 0..20 {
        world.passages(16);
        while world.finish() {}
    }
    assert_eq!(world.models().len(), 4);
    world.pass(5_000);
    world.passages(16);
    assert_eq!(world.models().len(), 1);
}

#[test]
fn on_battery_one_worker_rests_between_passages_but_not_before_a_query() {
    let world = World::new(8);
    world.encoders.set_on_battery(true);
    world.passages(999);
    world.finish();
    assert!(world.texts().is_empty());
    world.query();
    assert_eq!(world.texts(), [-1.0]);
    world.finish();
    world.pass(50);
    assert_eq!(world.texts(), [1.0]);
    world.encoders.set_on_battery(false);
    world.finish();
    world.pass(50);
    assert_eq!(world.texts().len(), 4);
}

#[test]
fn the_reranker_starts_when_needed_and_idle_workers_are_released() {
    let world = World::new(8).ticking();
    world.query();
    assert_eq!(world.models(), [Model::Embedder]);
    let encoders = world.encoders.clone();
    let score = world.spawn(async move { encoders.rerank("query", "2.5").await });
    while world.finish() {}
    assert_eq!(score.take().unwrap().1, Ok(2.5));
    world.pass(60_000);
    assert_eq!(world.models(), [Model::Embedder]);
    world.pass(60_000);
    assert_eq!(world.models(), []);
}

#[test]
fn a_failure_drops_its_own_batch_and_other_work_goes_on_in_a_new_worker() {
    let world = World::new(2);
    let (doomed, query) = (world.passages(64), world.query());
    world.encoders.finished(1, Err("unreachable".into()));
    world.run();
    assert_eq!(outcome(&doomed).unwrap_err().message, "The local model failed: unreachable");
    assert_eq!(world.running(), [(2, -1.0)]);
    world.finish();
    assert_eq!((outcome(&query), world.texts()), (Ok(vec![-1.0]), vec![]));
}

#[test]
fn a_silent_worker_is_given_up_but_not_one_that_is_loading_or_was_asleep() {
    let world = World::new(2).ticking();
    let query = world.query();
    for _ in 0..5 {
        world.pass(SILENCE / 2);
        world.encoders.loading(1);
    }
    world.jump(100 * SILENCE);
    assert!(query.borrow().is_none());
    world.pass(SILENCE);
    assert_eq!(outcome(&query).unwrap_err().code, ErrorCode::Model);
    assert_eq!(world.models(), []);
}

#[test]
fn a_search_that_gave_up_and_asked_again_hears_that_the_worker_was_silent() {
    let world = World::new(2).ticking();
    assert!(world.encoders.rerank("query", "1").now_or_never().is_none());
    let encoders = world.encoders.clone();
    let again = world.spawn(async move { encoders.rerank("query", "1").await });
    world.pass(SILENCE);
    assert_eq!(again.take().unwrap().1.unwrap_err().code, ErrorCode::Model);
}

#[test]
fn closing_ends_the_workers_and_cancels_what_is_running_or_waiting() {
    let world = World::new(2);
    let calls = [world.passages(3), world.query()];
    world.encoders.close();
    world.run();
    assert_eq!(world.models(), []);
    assert_eq!(calls.map(|call| outcome(&call).unwrap_err().code), [ErrorCode::Cancelled; 2]);
}
