//! Reads keywords and picks out of a reply, whatever prose or code fence surrounds them.

use rustc_hash::FxHashSet;
use serde_json::{Deserializer, Value};

use super::clip;
use super::prompts::MAX_PICKS;

/// Each attempt may read to the reply's end, so their number is bounded.
const MAX_ATTEMPTS: usize = 64;
const MAX_KEYWORD_BYTES: usize = 80;
const MAX_REASON_BYTES: usize = 300;

/// The first JSON list that `read` accepts, bare or under `name`.
fn first_list<T>(reply: &str, name: &str, read: impl Fn(&[Value]) -> Option<T>) -> Option<T> {
    // Some local models think aloud first.
    let reply = reply.rsplit("</think>").next()?;
    reply.match_indices(['{', '[']).take(MAX_ATTEMPTS).find_map(|(start, _)| {
        let value: Value = Deserializer::from_str(&reply[start..]).into_iter().next()?.ok()?;
        read(value.get(name).unwrap_or(&value).as_array()?)
    })
}

/// The first `limit` usable ones, without repeats.
pub fn distinct_keywords<'a>(words: impl Iterator<Item = &'a str>, limit: usize) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let usable = words.map(str::trim).filter(|word| {
        word.len() <= MAX_KEYWORD_BYTES
            && word.contains(char::is_alphanumeric)
            && seen.insert(word.to_lowercase())
    });
    usable.take(limit).map(str::to_owned).collect()
}

pub fn keywords(reply: &str, limit: usize) -> Option<Vec<String>> {
    first_list(reply, "keywords", |list| {
        let keywords = distinct_keywords(list.iter().filter_map(Value::as_str), limit);
        (!keywords.is_empty()).then_some(keywords)
    })
}

/// Each pick's index among the candidates, with its reason. An empty list means that none fits;
/// a list with no real candidate in it is unreadable.
pub fn picks(reply: &str, candidates: usize) -> Option<Vec<(usize, String)>> {
    first_list(reply, "picks", |list| {
        let mut seen = FxHashSet::default();
        let picks = list.iter().filter_map(|pick| {
            let id = pick["id"].as_u64().or_else(|| pick["id"].as_str()?.parse().ok())?;
            let index = usize::try_from(id).ok()?.checked_sub(1)?;
            let reason = clip(pick["reason"].as_str().unwrap_or("").trim(), MAX_REASON_BYTES);
            (index < candidates && seen.insert(index)).then_some((index, reason))
        });
        let picks = Vec::from_iter(picks.take(MAX_PICKS));
        (list.is_empty() || !picks.is_empty()).then_some(picks)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn keywords_are_found_in_fences_and_prose_and_tidied() {
        let expected = Some(vec!["kelp".to_owned(), "otter".to_owned()]);
        for reply in [
            r#"{"keywords": ["kelp", "otter", "urchin"]}"#,
            "Sure [1]:\n```json\n[\" kelp \", \"Kelp\", 7, \"...\", \"otter\"]\n```\nDone {",
            r#"<think>["wrong"]</think>{"terms": ["kelp", "otter"]}"#,
        ] {
            assert_eq!(keywords(reply, 2), expected, "{reply}");
        }
        for reply in ["kelp, otter", r#"{"keywords": []}"#, r#"{"keywords": ["kelp", "ot"#] {
            assert_eq!(keywords(reply, 2), None, "{reply}");
        }
    }

    #[test]
    fn a_pick_must_be_a_candidate() {
        let reply = r#"[{"id": 9}, {"id": "2", "reason": "fits"}, {"id": 2}, {"id": 0}, 1]"#;
        assert_eq!(picks(reply, 3), Some(vec![(1, "fits".to_owned())]));
        assert_eq!(picks(r#"{"picks": [{"id": 9}]}"#, 3), None);
        assert_eq!(picks(r#"{"picks": []}"#, 3), Some(Vec::new()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn no_prose_around_the_json_changes_it(
            before in "([a-zé \n`:{}\"]|\\[1\\]){0,40}",
            after in "\\PC{0,40}",
        ) {
            let reply = format!(r#"{before}{{"picks": [{{"id": 3, "reason": "r"}}]}}{after}"#);
            prop_assert_eq!(picks(&reply, 3), Some(vec![(2, "r".to_owned())]));
        }
    }
}
