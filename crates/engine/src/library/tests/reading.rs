//! What the reader is given of an item.

use super::*;

#[test]
fn a_chat_is_read_turn_by_turn_with_the_matches_marked() {
    let archive = Archive::new();
    let turns = json!([
        {"role": "user", "text": "How do I retry?"},
        {"role": "assistant", "text": "```sh\nset max_retry_count\n```"},
    ]);
    let id = archive.add(json!({"url": "https://claude.ai/chat/1", "title": "t", "turns": turns}));
    let parts = archive.ask("read", json!({"id": id, "query": "retrying"}))["parts"].clone();
    assert_eq!(each(&parts, "/0/type"), json!(["paragraph", "code"]));
    assert_eq!(each(&parts[0][0]["runs"], "/text"), json!(["How do I ", "retry", "?"]));
    assert_eq!(each(&parts[0][0]["runs"], "/marked"), json!([false, true, false]));
    assert_eq!(parts[1][0]["language"], "sh");
    assert_eq!(archive.ask("read", json!({"id": 99})), Value::Null);
}

#[test]
fn a_page_is_never_read_as_markdown() {
    let archive = Archive::new();
    let text = "# Not *a* [heading](https://a.example/)";
    let id = archive.add(json!({"url": url("a"), "title": "a", "text": text}));
    let parts = archive.ask("read", json!({"id": id}))["parts"].clone();
    assert_eq!(each(&parts[0][0]["runs"], "/text"), json!([text]));
}

#[test]
fn a_phrase_is_one_match_and_a_quoted_one_matches_only_whole() {
    let archive = Archive::new();
    let text = "A connection pool. The pool is a connection **pool**. Rule of thumb, a rule. 连接池很大, 连接";
    let id = archive.ask("saveLocus", json!({"title": "t", "text": text}))["id"].clone();
    let marked = |query: &str| {
        let read = archive.ask("read", json!({"id": id, "query": query}));
        let runs = read["parts"][0][0]["runs"].as_array().unwrap().clone();
        let matches = runs.split(|run| run["marked"] == false).filter(|runs| !runs.is_empty());
        let words = |runs: &[Value]| runs.iter().filter_map(|run| run["text"].as_str()).collect();
        matches.map(words).collect::<Vec<String>>()
    };
    assert_eq!(marked("\"connection pool\""), ["connection pool"; 2]);
    assert_eq!(marked("connection pool"), ["connection pool", "pool", "connection pool"]);
    assert_eq!(marked("\"rule of thumb\" \"pool\""), ["pool", "pool", "pool", "Rule of thumb"]);
    assert_eq!(marked("\"连接池\""), ["连接池"]);
}
