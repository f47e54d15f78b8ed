//! A query that remembers a time, a site, a kind or a speaker.

use futures::executor::block_on;
use retrace_protocol::search::{Mode, Search, SearchResults};
use retrace_protocol::{DAY, Time};
use serde_json::{Value, json};

use crate::Engine;
use crate::testing::{Rig, send};

/// Each item has its address, title, text and age in days. A text with a bar is a chat.
fn archive(items: &[(&str, &str, &str, Time)]) -> (Rig, Engine) {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    let item = |&(address, title, text, age): &(&str, &str, &str, Time)| -> Value {
        let (url, time) = (format!("https://{address}"), rig.now() - age * DAY);
        match text.split_once('|') {
            Some((asked, said)) => json!({"url": url, "title": title, "time": time, "turns": [
                {"role": "user", "text": asked}, {"role": "assistant", "text": said}]}),
            None => json!({"url": url, "title": title, "time": time, "text": text}),
        }
    };
    for batch in items.chunks(500) {
        send(&engine, json!({"type": "add", "items": Vec::from_iter(batch.iter().map(item))}))
            .unwrap();
    }
    rig.settle(&engine);
    (rig, engine)
}

/// By words, since the test model's likenesses differ by chance.
fn results(engine: &Engine, query: &str) -> SearchResults {
    results_in(engine, query, Mode::Words)
}

fn results_in(engine: &Engine, query: &str, mode: Mode) -> SearchResults {
    let search =
        Search { query: query.into(), mode: Some(mode), limit: Some(90), ..Search::default() };
    block_on(engine.searcher.search(search)).unwrap()
}

fn titles(engine: &Engine, query: &str) -> Vec<String> {
    results(engine, query).hits.into_iter().map(|hit| hit.item.title).collect()
}

#[test]
fn each_hint_puts_what_fits_first_and_keeps_the_rest() {
    let (_, engine) = archive(&[
        ("a.example/1", "A1", "Kelp grows by one rock all year.", 1),
        ("b.example/2", "B2", "Kelp grows by two piers all year.", 60),
        ("theguardian.com/3", "C3", "Kelp grows by six buoys all year.", 400),
        ("news.yc.example/4", "D4 | Hacker News", "Kelp grows by ten dykes all year.", 400),
        ("youtube.com/watch?v=5", "E5", "Kelp grows by red boats all year.", 400),
        ("c.example/6.pdf", "F6", "Kelp grows by old walls all year.", 400),
        ("claude.ai/7", "G7", "Hello there|Kelp grows by big cliffs.", 400),
        ("chatgpt.com/8", "H8", "Kelp grows by wet sands.|Good morning", 400),
    ]);
    for (query, first) in [
        ("kelp yesterday", "A1"),
        ("kelp a couple of months ago", "B2"),
        ("kelp from the Guardian", "C3"),
        ("that thing I saw on hacker news about kelp", "D4"),
        ("video about kelp", "E5"),
        ("that PDF about kelp", "F6"),
        ("what Claude said about kelp", "G7"),
        ("I asked about kelp", "H8"),
    ] {
        let found = titles(&engine, query);
        assert!(found[0].starts_with(first) && found.len() == 8, "{query}: {found:?}");
        let chips = results(&engine, query).chips;
        let strict = chips.iter().find_map(|chip| chip.strict_query.as_ref()).unwrap();
        assert_eq!(titles(&engine, strict), found[..1], "{strict}");
    }
}

#[test]
fn a_wrong_time_does_not_put_a_poor_match_first() {
    let (_, engine) = archive(&[
        ("a.example", "Old", "Kelp forests shelter otters.", 300),
        ("b.example", "New", "Forests of pine burn in dry weather.", 1),
    ]);
    assert_eq!(titles(&engine, "kelp forests yesterday")[0], "Old");
}

#[test]
fn a_fitting_item_is_found_behind_a_thousand_better_matches() {
    let names =
        Vec::from_iter((0..1_100).map(|nth| (format!("a.example/{nth}"), format!("kelp n{nth}"))));
    let mut items = vec![("b.example", "", "kelp sought", 61)];
    items.extend(names.iter().map(|(address, text)| (address.as_str(), "", text.as_str(), 300)));
    let (_, engine) = archive(&items);
    assert_eq!(results(&engine, "kelp two months ago").hits[0].item.site, "b.example");
    let by_meaning = results_in(&engine, "kelp two months ago", Mode::Meaning).hits;
    assert!(by_meaning.iter().any(|hit| hit.item.site == "b.example"));
}

#[test]
fn the_literal_reading_competes() {
    let (_, engine) = archive(&[
        ("a.example", "The Last Year of the War", "A novel of two friends.", 0),
        ("b.example", "War", "The war, and all of the war.", 365),
        ("c.example", "Yesterday - Songs", "A ballad.", 30),
        ("d.example", "Kelp", "It grows.", 1),
    ]);
    assert_eq!(titles(&engine, "the last year of the war")[0], "The Last Year of the War");
    assert_eq!(titles(&engine, "yesterday"), ["Yesterday - Songs", "Kelp"]);
}

#[test]
fn the_time_of_a_deed_is_searched_as_words_too() {
    let (_, engine) = archive(&[
        ("a.example", "Said", "I baked a plum cake last weekend.", 200),
        ("b.example", "Shorter", "I baked a plum cake there.", 200),
    ]);
    let deed = "which cake did I bake last weekend";
    assert_eq!(titles(&engine, deed)[0], "Said");
    assert_eq!(results(&engine, deed).chips.len(), 1);
    for query in ["plum cake last weekend", "the plum cake I read about last weekend"] {
        assert_eq!(titles(&engine, query)[0], "Shorter", "{query}");
    }
}

#[test]
fn a_time_alone_lists_that_time_and_dates_each_hit_by_it() {
    let (rig, engine) = archive(&[
        ("a.example", "Again", "Seen twice.", 62),
        ("a.example", "Again", "Seen twice.", 0),
        ("b.example", "Once", "Ask|Answer", 58),
        ("c.example", "Other", "It rained two months ago, and 9 days ago.", 0),
    ]);
    assert_eq!(titles(&engine, "two months ago"), ["Once", "Again"]);
    assert_eq!(titles(&engine, "chats from two months ago"), ["Once"]);
    assert_eq!(titles(&engine, "9 days ago"), ["Other"], "with nothing then, its words are sought");
    for query in ["twice before:yesterday", "twice two months ago"] {
        assert_eq!((rig.now() - results(&engine, query).hits[0].seen_at) / DAY, 62, "{query}");
    }
}
