//! The order in which passages are embedded, across pauses and restarts.

mod languages;

use std::rc::Rc;

use futures::executor::block_on;
use retrace_protocol::Time;
use serde_json::{Value, json};

use super::testing::WordHashEmbedder;
use crate::testing::{Rig, send};
use crate::{Engine, Lane};

struct Queue {
    rig: Rig,
    model: Rc<WordHashEmbedder>,
    engine: Engine,
}

impl Queue {
    fn new() -> Self {
        let model = Rc::new(WordHashEmbedder::default());
        let rig = Rig { embedder: model.clone(), ..Rig::default() };
        Self { engine: rig.open().unwrap(), rig, model }
    }

    /// A chat whose turn `n` reads `<name> <n>`, and is one passage.
    fn add(&self, name: &str, turns: usize, age: Time) {
        let turn = |n| json!({"role": "user", "text": format!("{name} {n}")});
        let (url, time) = (format!("https://{name}.example/"), self.rig.now() - age);
        let turns = Vec::from_iter((0..turns).map(turn));
        let item = json!({"url": url, "title": "Chat", "turns": turns, "time": time});
        self.send(json!({"type": "add", "items": [item]}));
    }

    fn send(&self, message: Value) -> Value {
        send(&self.engine, message).unwrap()
    }

    /// Runs the queue dry, and gives the passages embedded since the last time.
    fn embedded(&self) -> Vec<String> {
        self.rig.settle(&self.engine);
        self.model.passages.take().iter().map(|input| input.replace("Chat\n", "")).collect()
    }

    fn pending(&self) -> u64 {
        self.send(json!({"type": "status"}))["pending"].as_u64().unwrap()
    }

    fn found_by_meaning(&self, query: &str) -> Value {
        self.send(json!({"type": "search", "query": query, "mode": "meaning"}))["hits"][0]["url"]
            .take()
    }
}

#[test]
fn the_newest_go_first_and_every_opening_before_any_ending() {
    let queue = Queue::new();
    queue.add("old", 5, 9_000);
    queue.add("new", 5, 0);
    let order = queue.embedded().join(", ");
    assert_eq!(order, "new 0, new 1, new 2, new 3, old 0, old 1, old 2, old 3, new 4, old 4");
}

#[test]
fn only_the_new_turns_of_a_growing_chat_are_embedded() {
    let queue = Queue::new();
    queue.add("chat", 3, 0);
    queue.embedded();
    queue.add("chat", 5, 0);
    assert_eq!(queue.embedded(), ["chat 3", "chat 4"]);
}

#[test]
fn a_restart_carries_on_where_the_queue_stood() {
    let mut queue = Queue::new();
    queue.add("chat", 10, 0);
    while queue.model.passages.borrow().is_empty() {
        block_on(queue.engine.step(Lane::Embedding));
    }
    queue.engine = queue.rig.open().unwrap();
    assert_eq!(queue.pending(), 1);
    assert_eq!((queue.embedded().len(), queue.pending()), (10, 0));
    queue.engine = queue.rig.open().unwrap();
    assert_eq!(queue.embedded().len(), 0);
}

#[test]
fn a_pause_or_a_failing_model_loses_no_work() {
    let queue = Queue::new();
    let pause = |on| queue.send(json!({"type": "configure", "settings": {"embeddingPaused": on}}));
    pause(true);
    queue.add("chat", 2, 0);
    assert_eq!((queue.embedded().len(), queue.pending()), (0, 1));
    queue.model.failing.set(true);
    pause(false);
    assert_eq!((queue.embedded().len(), queue.pending()), (0, 1));
    queue.model.failing.set(false);
    assert_eq!((queue.embedded().len(), queue.pending()), (2, 0));
}

#[test]
fn search_keeps_the_old_model_until_the_new_one_has_caught_up() {
    let queue = Queue::new();
    queue.add("heron", 2, 0);
    queue.add("otter", 2, 0);
    queue.embedded();
    let provider =
        WordHashEmbedder { name: "other".into(), dimensions: 1_536, ..Default::default() };
    let provider = Rc::new(provider);
    queue.engine.embedding.use_embedder(Some(provider.clone()));
    assert_eq!(queue.found_by_meaning("heron"), "https://heron.example/");
    assert_eq!((provider.calls.get(), queue.pending()), (0, 2));
    assert_eq!((queue.embedded().len(), provider.passages.borrow().len()), (0, 4));
    queue.model.failing.set(true);
    assert_eq!(queue.found_by_meaning("otter"), "https://otter.example/");
}
