//! Tokens, terms and the language of a query.

use proptest::prelude::*;

use super::*;

fn terms_of(text: &str) -> String {
    let mut found = Vec::new();
    for token in tokens(text) {
        terms(&text[token.range], |term, _| found.push(term.replace(SPELLING_MARK, "|")));
    }
    found.join(" ")
}

#[test]
fn case_and_accents_fold_and_the_spelling_is_kept() {
    assert_eq!(terms_of("Plzeň, Łódź; Straße"), "plzen|plzeň lodz|łódź strasse|straße");
    assert_eq!(terms_of("cre\u{300}me hy\u{ad}phen ﬁn Ｗｉｄｅ"), "creme|crème hyphen fin wide");
}

#[test]
fn identifiers_give_their_parts() {
    assert_eq!(terms_of("max_retry Vec<String>"), "max retry vec string");
    assert_eq!(terms_of("HTTPServer URLs BC547"), "httpserver http| server| urls bc547 bc| 547|");
    assert_eq!(terms_of("C#, c++ page#top 9f8e7d6c 🦀"), "c# c++ page top 9f8e7d6c 🦀");
}

#[test]
fn scripts_without_spaces_give_pairs() {
    assert_eq!(terms_of("图书馆，书wasm"), "图书 书馆 馆 书 wasm");
    assert_eq!(terms_of("ﾊﾟﾝ ハ\u{309a}ン バン"), "パン ン パン ン バン ン");
    assert_eq!(terms_of(&"\u{1112}\u{1161}\u{11ab}".repeat(2)), "한한 한");
    assert_eq!(words("去图书馆 now").collect::<Vec<_>>(), ["去图", "图书", "书馆", "now"]);
}

#[test]
fn stop_words_tell_the_language() {
    let stem = |query: &str, word| Language::of(&query.split(' ').collect::<Vec<_>>()).stem(word);
    assert_eq!(stem("die casting", "casting"), "cast");
    assert_eq!(stem("wo sind die hauser", "häuser"), "haus");
    assert_eq!(stem("книгами", "книгами"), "книг");
}

proptest! {
    #![proptest_config(crate::index::testing::seeded(500))]

    #[test]
    fn tokens_advance_and_terms_lie_inside_them(text in r"([aB1+# 图ก\u{e31}\u{301}\u{ad}\u{200c}'–-]|\PC){0,30}") {
        let mut next_start = 0;
        for token in tokens(&text) {
            prop_assert!(token.range.start >= next_start && !token.range.is_empty());
            next_start = token.range.start + 1;
            let token = &text[in_context(&text, token)];
            terms_in_context(token, |_, part| assert!(token.get(part).is_some()));
        }
    }
}
