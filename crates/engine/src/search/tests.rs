//! The mechanics of a search. tests/browser/ranking.test.mjs judges it with the real models.

use std::pin::pin;
use std::rc::Rc;

use futures::FutureExt;
use futures::executor::block_on;
use retrace_protocol::ErrorCode;
use retrace_protocol::search::{FoundBy, Hit, Mode, Search};
use serde_json::{Value, json};

use crate::Engine;
use crate::embedding::testing::WordHashEmbedder;
use crate::testing::{Rig, send};

fn archive(items: Value) -> (Rc<WordHashEmbedder>, Engine) {
    let synonyms = vec![vec!["car", "automobile"], vec!["repair", "mend"]];
    let model = Rc::new(WordHashEmbedder { synonyms, ..WordHashEmbedder::default() });
    let rig = Rig { embedder: model.clone(), ..Rig::default() };
    let engine = rig.open().unwrap();
    send(&engine, json!({"type": "add", "items": items})).unwrap();
    rig.settle(&engine);
    (model, engine)
}

fn garages() -> (Rc<WordHashEmbedder>, Engine) {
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
    let (_, engine) = garages();
    let found_by = |query, mode| hits(&engine, query, mode)[0].found_by.unwrap();
    assert_eq!(found_by("mend automobile", Mode::Auto), FoundBy::Meaning);
    assert_eq!(found_by("car repair", Mode::Auto), FoundBy::Both);
    assert_eq!(found_by("car repair", Mode::Words), FoundBy::Words);
}

#[test]
fn phrases_exclusions_and_filters_bind_meaning_hits() {
    let (_, engine) = garages();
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
    let (model, engine) = garages();
    model.failing.set(true);
    let results = block_on(engine.searcher.search(search("cheap", Mode::Thorough))).unwrap();
    assert_eq!((results.hits.len(), results.problem.unwrap().code), (1, ErrorCode::Model));
}

#[test]
fn word_hits_and_other_languages_never_wait_for_the_model() {
    let (model, engine) = garages();
    model.held.set(true);
    let at_once =
        |query, mode| engine.searcher.search(search(query, mode)).now_or_never().unwrap().unwrap();
    assert_eq!(at_once("cheap", Mode::Words).hits.len(), 1);
    assert!(at_once("ремонт машины", Mode::Thorough).english_only);
}

#[test]
fn a_newer_query_cancels_the_second_pass_of_its_own_box_only() {
    let (model, engine) = garages();
    let from = |name: &str, mode| Search { search_box: Some(name.into()), ..search("car", mode) };
    model.held.set(true);
    let mut popup = pin!(engine.searcher.search(from("popup", Mode::Thorough)));
    let mut panel = pin!(engine.searcher.search(from("panel", Mode::Thorough)));
    assert!(popup.as_mut().now_or_never().is_none() && panel.as_mut().now_or_never().is_none());
    block_on(engine.searcher.search(from("popup", Mode::Words))).unwrap();
    model.held.set(false);
    assert_eq!(block_on(popup).unwrap_err().code, ErrorCode::Cancelled);
    assert_eq!(block_on(panel).unwrap().hits.len(), 2);
}

#[test]
fn a_chat_hit_names_its_turn_and_shows_no_markdown() {
    let turn = |index: usize| {
        let text = if index == 17 { "Use a **gantry** `crane`." } else { "Nothing of note." };
        json!({"role": (["user", "assistant"][index % 2]), "text": text})
    };
    let turns = Vec::from_iter((0..60).map(turn));
    let (_, engine) = archive(json!([{"url": "https://a.example/", "title": "", "turns": turns}]));
    let hit = hits(&engine, "gantry", Mode::Auto).remove(0);
    assert_eq!((hit.excerpt.as_str(), hit.marks[0].0), ("Use a gantry crane.", 6));
    assert_eq!(hit.passage.unwrap().turn, Some(17));
    assert!(hits(&engine, "gantry from:me", Mode::Auto).iter().all(|hit| hit.marks.is_empty()));
}
