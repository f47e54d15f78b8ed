//! Which addresses share a key, and which are never kept.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn key(url: &str) -> String {
    identify(url).unwrap().key
}

#[test]
fn spellings_of_one_page_share_a_key() {
    let groups: &[&[&str]] = &[
        &[
            "https://a.test/guide",
            "https://A.test:443/guide#one",
            "https://a.test/guide?utm_source=x&gclid=1",
        ],
        &[
            "https://a.test/?a=1&b=x+y",
            "https://a.test?b=x%20y&a=1&a=1",
            "https://me:pw@a.test/?a=1&b=x+y&fbclid=z",
        ],
        &[
            "https://a.test/~me/%c3%a9",
            "https://a.test/%7Eme/é",
            "https://a.test/~me/é;jsessionid=AB12",
        ],
        &[
            "https://a.test/#/inbox",
            "https://a.test/#/inbox?utm_medium=m",
            "https://a.test/#/inbox:~:text=x",
        ],
        &[
            "https://chatgpt.com/c/ab-1",
            "https://chat.openai.com/c/ab-1?model=x",
            "https://chatgpt.com/g/g-p-1-x/c/ab-1",
        ],
        &["https://gemini.google.com/app/1f", "https://gemini.google.com/u/2/gem/g/1f?hl=de"],
    ];
    for group in groups {
        assert!(group.iter().all(|url| key(url) == key(group[0])), "{group:?}");
    }
}

#[test]
fn different_pages_keep_different_keys() {
    let paths = [
        "/title.cgi?11",
        "/title.cgi?12",
        "/#/inbox",
        "/#/plans",
        "/#!/x",
        "/",
        "/?q=%82%A0",
        "/?q=%82%A2",
        "/?token=ETH",
        "/?code=US&state=NY",
    ];
    let keys: std::collections::HashSet<_> =
        paths.iter().map(|path| key(&format!("https://a.test{path}"))).collect();
    assert_eq!(keys.len(), paths.len());
}

#[test]
fn the_address_to_open_keeps_the_sites_order_and_loses_credentials() {
    let spelling = "https://me:pw@www.a.test/p?z=1&utm_id=2&access_token=abc&a=%2F#top";
    let address = identify(spelling).unwrap();
    assert_eq!((&*address.url, &*address.site), ("https://www.a.test/p?z=1&a=%2F", "a.test"));
    assert!(!is_safe_to_keep(spelling));
    assert!(!is_safe_to_keep("https://a.test/cb#access_token=abc"));
    assert!(is_safe_to_keep("https://a.test/p?utm_id=2#top"));
}

#[test]
fn passing_pages_are_never_kept_but_their_neighbours_are() {
    for url in [
        "https://www.google.co.uk/search?q=x",
        "https://www.google.com/url?q=https://a.test",
        "https://duckduckgo.com/?q=x",
        "https://uk.search.yahoo.com/search?p=x",
        "https://t.co/abc",
        "chrome://settings",
        "file:///notes.txt",
        "about:blank",
        "javascript:alert(1)",
        "https://chatgpt.com/c/1?temporary-chat=true",
        "https://chatgpt.com/c/local-chatgpt%3A1",
        "https://claude.ai/new?incognito",
    ] {
        assert_eq!(identify(url), Err(Refusal::NeverKept), "{url}");
    }
    for url in [
        "https://developers.google.com/search/docs",
        "https://www.google.com/maps",
        "https://duckduckgo.com/about",
        "https://google.example.org/search",
        "https://a.test/go?rd=https%3A%2F%2Fexample.test%2Fa",
    ] {
        assert!(identify(url).is_ok(), "{url}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_cleaned_address_is_already_clean(rest in "([/?#&=%+!:;~]|[a-c2F0é]|utm_x|token){0,24}") {
        let first = identify(&format!("https://a.test/{rest}")).unwrap();
        prop_assert_eq!(identify(&first.url).unwrap(), first);
    }
}
