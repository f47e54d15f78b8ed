//! What needs no JavaScript. `tests/differential` compares the rest with MiniSearch itself.

use proptest::prelude::*;

use super::analysis::is_separator;
use super::*;
use crate::index::Analysis;
use crate::index::testing::seeded;

fn config() -> Config {
    Config { fields: vec!["text".into()], ..Config::default() }
}

fn apples() -> MiniSearch {
    let mut search = MiniSearch::new(config()).unwrap();
    for text in ["apple pie", "apple apple tart", "Apple, apples and pears."] {
        search.add(&[Some(text)]).unwrap();
    }
    search
}

fn apples_json() -> String {
    let ids = r#"{"documentIds":{"0":"a","1":"b","2":"c"},"storedFields":{},"#;
    apples().to_json().unwrap().replacen('{', ids, 1)
}

fn scores(search: &mut MiniSearch, text: &str, options: &str) -> Vec<f64> {
    let query = Query::Text(text.into());
    let mut hits = search.search(&query, &serde_json::from_str(options).unwrap()).unwrap().hits;
    hits.sort_by_key(|hit| hit.id);
    hits.iter().map(|hit| hit.score).collect()
}

#[test]
fn scores_are_those_of_minisearch_before_and_after_json() {
    let reloaded = MiniSearch::load(&apples_json(), config()).unwrap().0;
    for mut search in [apples(), reloaded] {
        for (text, options, expected) in [
            ("apple pie", "{}", [3.6681037918859865, 0.2679773838286652, 0.17320376289702566]),
            ("app", r#"{"prefix":true}"#, [0.073583844987, 0.089724570478, 0.472851585318]),
            ("aple", r#"{"fuzzy":0.2}"#, [0.082413906385, 0.100491518936, 0.064951411086]),
        ] {
            let scores = scores(&mut search, text, options);
            assert_eq!(scores.len(), 3);
            assert!(scores.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-11), "{text}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn tokens_are_those_of_a_plain_split(text in r"([\x00-\x7f]|[a ,—\u{a0}é]|\PC){0,90}") {
        let pieces: Vec<&str> = text.split(is_separator).collect();
        let kept = |&(nth, piece): &(usize, &str)| {
            !piece.is_empty() || nth == 0 || nth + 1 == pieces.len()
        };
        let plain = pieces.iter().copied().enumerate().filter(kept).map(|(_, piece)| piece);
        let tokens = DefaultAnalysis::tokens(&text).map(|token| &text[token]);
        prop_assert_eq!(tokens.collect::<Vec<_>>(), plain.collect::<Vec<_>>());
    }

    #[test]
    fn damaged_json_is_refused_or_gives_a_working_index(
        at: prop::sample::Index,
        cut in 0..3usize,
        patch in r#"[0-9]{0,10}|null|-1|\\ud83d|[\[\]{}",:]"#,
    ) {
        let mut json = apples_json();
        let at = at.index(json.len() - cut);
        json.replace_range(at..at + cut, &patch);
        if let Ok((mut search, _)) = MiniSearch::load(&json, config()) {
            search.discard(1);
            let id = search.add(&[Some("quince")]).unwrap();
            scores(&mut search, "aple pe", r#"{"prefix":true,"fuzzy":2}"#);
            let hits = search.search(&Query::Text("quince".into()), &Options::default()).unwrap();
            prop_assert_eq!(hits.hits[0].id, id);
            prop_assert!(search.vacuum().is_ok() && search.to_json().is_ok());
        }
    }
}
