//! The mechanics of a search. tests/browser/ranking.test.mjs judges it with the real models.

mod hints;
mod lists;

use std::pin::pin;
use std::rc::Rc;

use futures::FutureExt;
use futures::executor::block_on;
use retrace_protocol::search::{FoundBy, Hit, Mode, Search};
use retrace_protocol::{ErrorCode, Time};
use serde_json::{Value, json};

use crate::Engine;
use crate::embedding::testing::WordHashEmbedder;
use crate::testing::{Rig, send};

fn archive(items: Value) -> (Rig, Rc<WordHashEmbedder>, Engine) {
    let synonyms = vec![vec!["car", "automobile"], vec!["repair", "mend"]];
    let model = Rc::new(WordHashEmbedder { synonyms, ..WordHashEmbedder::default() });
    let rig = Rig { embedder: model.clone(), ..Rig::default() };
    let engine = rig.open().unwrap();
    send(&engine, json!({"type": "add", "items": items})).unwrap();
    rig.settle(&engine);
    (rig, model, engine)
}

fn garages() -> (Rig, Rc<WordHashEmbedder>, Engine) {
    archive(json!([
        {"url": "https://north.example/", "title": "", "text": "Car repair by Monday."},
        {"url": "https://south.example/", "title": "", "text": "Cheap car repair."},
    ]))
}

fn search(query: &str, mode: Mode) -> Search {
    Search { query: query.into(), mode: Some(mode), ..Search::default() }
}

fn hits(engine: &Engine, query: &str, mode: Mode) -> Vec<Hit> {
    block_on(engine.searcher.search(search(query, mode))).unwrap().hits
}

#[test]
fn a_hit_says_what_found_it() {
    let (.., engine) = garages();
    let found_by = |query, mode| hits(&engine, query, mode)[0].found_by.unwrap();
    assert_eq!(found_by("mend automobile", Mode::Auto), FoundBy::Meaning);
    assert_eq!(found_by("car repair", Mode::Auto), FoundBy::Both);
    assert_eq!(found_by("car repair", Mode::Words), FoundBy::Words);
}

#[test]
fn phrases_exclusions_and_filters_bind_meaning_hits() {
    let (.., engine) = garages();
    for binding in ["-cheap", "\"by monday\"", "site:north.example"] {
        for mode in [Mode::Auto, Mode::Meaning, Mode::Thorough] {
            let found = hits(&engine, &format!("mend automobile {binding}"), mode);
            let urls = Vec::from_iter(found.iter().map(|hit| hit.item.url.as_str()));
            assert_eq!(urls, ["https://north.example/"], "{binding}");
        }
    }
}

#[test]
fn a_failed_model_leaves_the_word_hits_and_says_so() {
    let (_, model, engine) = garages();
    model.failing.set(true);
    let results = block_on(engine.searcher.search(search("cheap", Mode::Thorough))).unwrap();
    assert_eq!((results.hits.len(), results.problem.unwrap().code), (1, ErrorCode::Model));
}

#[test]
fn word_hits_and_other_languages_never_wait_for_the_model() {
    let (_, model, engine) = garages();
    model.held.set(true);
    let at_once =
        |query, mode| engine.searcher.search(search(query, mode)).now_or_never().unwrap().unwrap();
    assert_eq!(at_once("cheap", Mode::Words).hits.len(), 1);
    assert!(at_once("ремонт машины", Mode::Thorough).english_only);
}

/// Moves the clock until the work ends, and gives the time that it took.
fn timed<T>(rig: &Rig, work: impl Future<Output = T>, each_step: impl Fn(Time)) -> (Time, T) {
    let (began, mut work) = (rig.now(), pin!(work));
    loop {
        if let Some(output) = work.as_mut().now_or_never() {
            return (rig.now() - began, output);
        }
        assert!(rig.now() - began < 60_000, "it hangs");
        rig.advance(100);
        each_step(rig.now() - began);
    }
}

#[test]
fn a_late_vector_leaves_the_word_hits_within_two_seconds_and_serves_the_next_search() {
    for mode in [Mode::Auto, Mode::Meaning, Mode::Thorough] {
        let (rig, model, engine) = garages();
        model.held.set(true);
        let calls = model.calls.get();
        for _ in 0..3 {
            let (took, results) = timed(&rig, engine.searcher.search(search("cheap", mode)), drop);
            let results = results.unwrap();
            assert!(took < 2_000 && results.late && results.problem.is_none());
            assert_eq!(results.hits[0].found_by, Some(FoundBy::Words));
        }
        assert_eq!(model.calls.get(), calls + 1, "the model is asked once");
        model.release();
        assert_ne!(hits(&engine, "cheap", mode)[0].found_by, Some(FoundBy::Words));
    }
}

#[test]
fn a_late_second_pass_leaves_the_first_ranking() {
    let (rig, model, engine) = garages();
    let first = hits(&engine, "mend automobile", Mode::Auto);
    model.held.set(true);
    let deeper = engine.searcher.search(search("mend automobile", Mode::Thorough));
    let (took, results) = timed(&rig, deeper, drop);
    let results = results.unwrap();
    assert!(took < 2_000 && results.late);
    assert_eq!(results.hits, first);
}

#[test]
fn a_model_that_is_loading_is_waited_for_by_an_answer_and_not_by_a_search() {
    for (is_search, loaded_at, late) in
        [(false, 5_000, false), (true, 5_000, true), (false, 50_000, true)]
    {
        let (rig, model, engine) = garages();
        model.held.set(true);
        let (searcher, asked) = (&engine.searcher, search("car", Mode::Auto));
        let is_late = async {
            match is_search {
                true => searcher.search(asked).await.unwrap().late,
                false => searcher.retrieve(&asked).await.unwrap().late,
            }
        };
        let (took, is_late) = timed(&rig, is_late, |passed| {
            model.loading_reports.update(|count| count + 1);
            if passed == loaded_at {
                model.release();
            }
        });
        assert_eq!((is_late, took < 2_000), (late, is_search));
    }
}

#[test]
fn upkeep_does_not_wait_for_a_search_that_waits_for_the_model() {
    let (rig, model, engine) = garages();
    model.held.set(true);
    let mut waiting = pin!(engine.searcher.search(search("car", Mode::Auto)));
    assert!(waiting.as_mut().now_or_never().is_none() && engine.archive.is_searching());
    rig.advance(1_000);
    assert!(!engine.archive.is_searching());
}

#[test]
fn a_chat_hit_shows_both_sides_of_its_exchange_and_no_markdown() {
    let turn = |index: usize| {
        let text = match index {
            16 => "How to lift a keel?",
            17 => "Good question! Use a **gantry** `crane`.",
            _ => "Nothing of note.",
        };
        json!({"role": (["user", "assistant"][index % 2]), "text": text})
    };
    let turns = Vec::from_iter((0..60).map(turn));
    let (.., engine) = archive(json!([{"url": "https://a.example/", "title": "", "turns": turns}]));
    let hit = hits(&engine, "gantry", Mode::Auto).remove(0);
    let exchange = "You: How to lift a keel?\nAssistant: Use a gantry crane.";
    assert_eq!((hit.excerpt.as_str(), hit.marks[0].0), (exchange, 42));
    let by_prompt = hits(&engine, "keel assistant", Mode::Words).remove(0);
    assert_eq!((by_prompt.excerpt.as_str(), by_prompt.marks.len()), (exchange, 1));
    let [reply, prompt] = [hit, by_prompt].map(|hit| hit.passage.unwrap());
    assert_eq!(reply.turn, Some(17));
    let own_words =
        [reply, prompt].map(|it| it.in_excerpt.map(|at| &exchange[at.0 as usize..at.1 as usize]));
    assert_eq!(own_words, [Some("Use a gantry crane."), Some("How to lift a keel?")]);
    assert!(hits(&engine, "gantry from:me", Mode::Auto).iter().all(|hit| hit.marks.is_empty()));
}
