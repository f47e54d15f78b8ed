//! Which of two hits scores higher, and what a query's shape says.

use super::*;
use crate::query;
use crate::words::Mark;

fn evidence(cosine: f32, words: f32, coverage: f32) -> Evidence {
    Evidence { cosine: Some(cosine), words, coverage, standing: 1.0, ..Evidence::default() }
}

fn marks(text: &str, words: &[&str]) -> Vec<Mark> {
    let mark = |(term, word): (usize, &&str)| {
        let start = text.find(word).unwrap();
        Mark { range: start..start + word.len(), term, weight: 1.0 }
    };
    words.iter().enumerate().map(mark).collect()
}

#[test]
fn one_word_of_five_does_not_beat_a_strong_likeness() {
    assert!(evidence(0.6, 0.0, 0.0).score(BLEND) > evidence(0.15, 1.0, 0.2).score(BLEND));
}

#[test]
fn a_long_description_is_not_expected_whole_in_one_passage() {
    let beats_a_likeness = |query_words| {
        let worded = Evidence { query_words, ..evidence(0.35, 1.0, 0.15) };
        worded.score(BLEND) > evidence(0.5, 0.0, 0.0).score(BLEND)
    };
    assert_eq!([8, 80].map(beats_a_likeness), [false, true]);
}

#[test]
fn the_second_pass_has_the_same_say_among_close_hits_as_among_far_ones() {
    for step in [0.01, 0.03] {
        let hits = Vec::from_iter((0..20u8).map(|n| evidence(0.7 - step * f32::from(n), 0.0, 0.0)));
        let spread = spread(hits.iter().copied(), hits.len());
        let score = |at: usize, logit| Evidence { logit, spread, ..hits[at] }.score(BLEND);
        assert!(score(3, Some(2.0)) > score(0, Some(0.0)), "{step}");
        assert!(score(10, Some(2.0)) < score(0, Some(0.0)), "{step}");
    }
}

#[test]
fn a_code_as_typed_beats_a_vague_likeness() {
    let holder = Evidence { bonus: EXACT, ..evidence(0.05, 0.5, 0.3) };
    assert!(holder.score(BLEND) > evidence(0.45, 0.0, 0.0).score(BLEND));
    assert!(!holder.is_weak());
}

#[test]
fn the_same_cosine_is_good_among_few_far_items_and_weak_among_many_near_ones() {
    let is_weak = |cosine, others: &[f32]| {
        let chance = Calibration { usual: 0.12, growth: 0.03 }.chance([others, &[cosine]].concat());
        Evidence { chance, ..evidence(cosine, 0.0, 0.0) }.is_weak()
    };
    assert!(!is_weak(0.3, &[]) && !is_weak(0.3, &[0.05; 5]));
    assert!(is_weak(0.12, &[0.05; 5]) && is_weak(0.38, &[0.2; 500]));
    assert!(!is_weak(0.6, &[0.6; 500]), "an archive may be all on the subject");
}

#[test]
fn a_passage_is_foreign_by_its_prose_and_not_by_a_name_or_its_code() {
    let dutch = "De veerboot vaart niet bij harde wind, en de bus doet er langs de kust twee uur \
        langer over omdat hij in elk dorp stopt en op de trein moet wachten.";
    let english = "The ferry to Владивосток does not sail in a strong wind, and the bus takes two \
        hours longer because it stops in every village.";
    let code = "let (tx, rx) = mpsc::channel::<u8>(); tx.send(1)?; rx.recv()?; vec.iter().map(f);";
    assert!(is_foreign_text(&"В 1871, 1905 и 1917 годах (см. 2-4) ".repeat(5)));
    assert_eq!([dutch, "图书馆", english, code].map(is_foreign_text), [true, true, false, false]);
}

#[test]
fn habit_breaks_only_near_ties() {
    let (favourite, stale) = (habit(0, 500), habit(2_000 * DAY, 1));
    assert!(favourite > habit(0, 1) && habit(0, 1) > stale);
    assert!(favourite / stale < 1.05);
}

#[test]
fn other_languages_are_told_from_english() {
    for query in
        ["Wie hoch ist der Berg?", "¿Cuántos puntos cedió la defensa?", "图书馆", "где книга"]
    {
        assert!(is_foreign(query), "{query}");
    }
    for query in ["crème brûlée", "the α subunit", "die casting", "E0382", "los angeles weather"]
    {
        assert!(!is_foreign(query), "{query}");
    }
}

#[test]
fn codes_are_told_from_ordinary_words() {
    let query = query::parse(
        "E0382 in 1990s iPhone 5km max_retries (0x80070005) 2024",
        &Default::default(),
    );
    assert_eq!(Vec::from_iter(exact_strings(&query)), ["E0382", "max_retries", "0x80070005"]);
}

#[test]
fn a_name_is_a_whole_part_of_a_title() {
    assert!(title_named("Pricing | Café Nord", "cafenord"));
    assert!(!title_named("Pricing at Café Nord", "cafenord"));
}

#[test]
fn an_excerpt_starts_at_the_sentence_that_matched() {
    let passage = format!("{}Herons wait\nby the weir.", "Nothing happens here. ".repeat(2));
    let passage = format!("{} {passage}", "word ".repeat(40));
    let shown = excerpt::shown(&passage, &marks(&passage, &["weir"]));
    assert!(shown.ends_with("Herons wait by the weir.") && !shown.contains("word"), "{shown}");
}

#[test]
fn a_link_quotes_the_matching_sentence_as_text() {
    let passage = "First things. Salt, & pepper-corns go last.";
    let link = |url| excerpt::link_to(url, passage, &marks(passage, &["pepper"]));
    let fragment = ":~:text=Salt%2C%20%26%20pepper%2Dcorns%20go%20last";
    assert_eq!(link("https://a.example/"), format!("https://a.example/#{fragment}"));
    assert_eq!(link("https://a.example/#/in"), format!("https://a.example/#/in{fragment}"));
}

#[test]
fn a_link_into_a_table_quotes_only_the_cell_that_matches() {
    let passage = "Part | Legs\n\nBC547 | collector first | plastic case";
    let link = excerpt::link_to("https://a.example/", passage, &marks(passage, &["first"]));
    assert_eq!(link, "https://a.example/#:~:text=collector%20first");
}
