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
        &[
            "https://a.test/guide/one",
            "http://a.test/guide/one/",
            "https://www.a.test./guide/one/#part",
        ],
        &["https://a.test/Crane_(bird),_C++:x", "https://a.test/Crane_%28bird%29%2c_C%2B%2B%3Ax"],
        &["https://a.test/?f[0]=a/b=c", "https://a.test/?f%5B0%5D=a%2Fb%3Dc"],
        &[
            "https://www.youtube.com/watch?v=abc_DEF-123",
            "https://m.youtube.com/watch?list=PL1&v=abc_DEF-123&index=3&t=95s#t=3",
            "https://youtu.be/abc_DEF-123?si=x&t=4",
            "https://youtube.com/shorts/abc_DEF-123/",
            "https://www.youtube-nocookie.com/embed/abc_DEF-123?rel=0",
        ],
        &["https://vimeo.com/71?share=copy#t=4", "https://player.vimeo.com/video/71?h=1"],
        &["https://www.dailymotion.com/video/x7?playlist=x1&start=9", "https://dai.ly/x7"],
        &[
            "https://a.test/cart",
            "https://a.test/cart?sessionId=9f86d081884c7d659a2feaa0c55ad015",
            "https://a.test/cart?sessionid=a8f3k2j9x1&pk_campaign=spring&pk_kwd=4&_hsmi=2",
            "https://a.test/cart?sessionid=123-4567890-1234567&PHPSESSID=ab&s_cid=mail",
            "https://a.test/cart?sessionid=3b241101-e2bb-4255-8caf-4136c566a962",
            "https://a.test/cart?sessionid=QwErTyUiOpAsDfGhJkLz",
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
        "/?sessionId=41",
        "/?sessionId=42",
        "/?sessionId=WED-301",
        "/?sessionId=opening-keynote-2026",
        "/?pk_id=4",
        "/?pk_id=5",
        "/?hsa_plan=2",
        "/?utm_zone=33",
        "/?s_cid=7",
        "/?ref=1111",
        "/?t=95",
        "/?list=PL1",
        "/?id=1&id=2",
        "/?id=2&id=1",
        "/?id=1%26id=2",
        "/a/b",
        "/a%2Fb",
        "/a%252Fb",
        "/A/b",
        ":8080/",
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
fn a_fragment_may_name_a_view_unless_it_is_litter_or_holds_a_credential() {
    let view = |fragment: &str| identify(&format!("https://a.test/w#{fragment}")).unwrap().view();
    assert_eq!(view("Crane_%28bird%29:~:text=x").unwrap().key, "https://a.test/w#Crane_(bird)");
    assert_eq!(view("tab=2&utm_source=a").unwrap().url, "https://a.test/w#tab=2");
    for fragment in ["", "top", "_=_", "utm_source=a", "/route", "access_token=abc&type=bearer"] {
        assert_eq!(view(fragment), None, "{fragment}");
    }
}

#[test]
fn only_its_own_site_can_be_a_pages_original() {
    let page = identify("https://a.test/p?r=1").unwrap();
    assert_eq!(page.original(Some("http://www.a.test/p/")).unwrap(), "https://a.test/p");
    for link in ["https://b.test/p", "https://my.a.test/p", "retrace:locus/1", "", &page.url] {
        assert_eq!(page.original(Some(link)), None, "{link}");
    }
    assert!(only_adds_to("https://a.test/p?id=1&r=2#/x", "https://a.test/p?id=1"));
    assert!(!only_adds_to("https://a.test/p?id=12", "https://a.test/p?id=1"));
    assert!(!only_adds_to("https://a.test/p/q", "https://a.test/p"));
}

#[test]
fn a_thread_is_one_item_and_opens_whole() {
    let reddit = "https://www.reddit.com/r/kilns/comments/1ab/cone_six";
    let question = "https://cooking.stackexchange.com/questions/7/why-rest-dough";
    let groups: &[(&str, &[&str])] = &[
        (reddit, &["/x9/?context=3", "?sort=new#top"]),
        ("https://old.reddit.com/r/Kilns/comments/1ab", &["/comment/x9/"]),
        (question, &["/9#9", "?answertab=votes&page=2#tab-top"]),
        ("https://news.ycombinator.com/item?id=5", &["&p=2", "#6"]),
        ("https://github.com/a/B/issues/3", &["#issuecomment-4", "?timeline_page=1"]),
        ("https://forum.test/t/cone-six/41", &["/17", "/2?u=potter"]),
        ("https://a.test/forum/t/cone-six/41", &["/17"]),
    ];
    for (whole, endings) in groups {
        for address in endings.iter().map(|it| identify(&format!("{whole}{it}")).unwrap()) {
            assert_eq!((&*address.url, address.key, address.fragment), (*whole, key(whole), None));
        }
    }
    assert_eq!(key(reddit), key("https://old.reddit.com/comments/1ab/"));
    assert_eq!(key(question), key("https://cooking.stackexchange.com/q/7/12345"));
    for [one, other] in [
        [reddit, &format!("{reddit}?tl=de")],
        [reddit, &format!("{reddit}.json")],
        [question, "https://stackoverflow.com/questions/7/why-rest-dough"],
        ["https://github.com/a/b/pull/3", "https://github.com/a/b/pull/3/files"],
        ["https://a.test/t/rust/2", "https://a.test/t/python/2"],
        ["https://a.test/t/news/2024/05", "https://a.test/t/news/2024/06"],
        ["https://a.test/t/41/2/3", "https://a.test/t/41/2/4"],
    ] {
        assert_ne!(key(one), key(other));
    }
}

#[test]
fn the_former_keys_are_those_that_the_first_release_gave() {
    for (spelling, former) in [
        ("http://me@www.a.test/x/;jsessionid=1#top", "http://www.a.test/x/"),
        (
            "https://a.test/%7e%28é?z=1+1&sessionId=41&pk_id=4&a=%2f",
            "https://a.test/~%28%C3%A9?a=%2F&z=1%201",
        ),
        ("https://www.youtube.com/watch?v=a&t=9s", "https://www.youtube.com/watch?t=9s&v=a"),
        ("https://a.test/#/in/?b=1&a=2&_hsx=1", "https://a.test/#/in/?b=1&a=2"),
    ] {
        assert_eq!(former_key(spelling).unwrap(), former);
        assert!(former_keys(spelling, &identify(spelling).unwrap()).contains(&former.into()));
    }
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

/// A path's one segment, and the value of its `sessionId`, both as the server decodes them.
fn page() -> impl Strategy<Value = [String; 2]> {
    ["[a(/%?]{1,2}", "[4,&=+ #]{1,2}"]
}

/// Each bit of `choices` decides something that makes no other page.
fn spell([segment, id]: &[String; 2], choices: u64) -> String {
    let mut bits = (0..).map(|at| choices >> at & 1 == 1);
    let mut either =
        |one: &str, other: &str| if bits.next() == Some(true) { one } else { other }.to_owned();
    let start = either("http://", "https://") + &either("www.", "");
    let slash = either("/", "");
    let mut escaped = |text: &str| {
        String::from_iter(text.chars().map(|sign| {
            let escape = either(&format!("%{:02x}", sign as u8), &format!("%{:02X}", sign as u8));
            if "/%?&+#".contains(sign) || sign == ' ' {
                escape
            } else {
                either(&escape, &sign.to_string())
            }
        }))
    };
    let (segment, id) = (escaped(segment), escaped(id));
    format!(
        "{start}a.test/{segment}{slash}?sessionId={id}{}{}",
        either("&utm_source=x", ""),
        either("#part", "")
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_cleaned_address_is_already_clean(rest in "([/?#&=%+!:;~]|[a-c2F0é]|utm_x|token){0,24}") {
        let first = identify(&format!("https://a.test/{rest}")).unwrap();
        prop_assert_eq!(&key(&first.key), &first.key);
        prop_assert_eq!(identify(&first.url).unwrap(), Address { fragment: None, ..first });
    }

    #[test]
    fn pages_share_a_key_exactly_when_they_are_the_same_however_they_are_spelled(
        pages in [page(), page()],
        choices in any::<[u64; 2]>(),
    ) {
        let [one, other] = [0, 1].map(|at| key(&spell(&pages[at], choices[at])));
        prop_assert_eq!(&one, &key(&spell(&pages[0], choices[1])));
        prop_assert_eq!(one == other, pages[0] == pages[1]);
    }

    #[test]
    fn a_random_session_id_is_never_kept(id in "[0-9a-f]{32}|[0-9A-Za-z]{20,40}") {
        let spelling = format!("https://a.test/?sessionId={id}");
        prop_assert_eq!(identify(&spelling).unwrap().url, "https://a.test/");
        prop_assert!(!is_safe_to_keep(&spelling));
    }

    #[test]
    fn a_former_key_is_found_from_any_scheme_www_or_closing_slash(page in page(), choices in any::<u64>()) {
        let (then, now) = (spell(&page, choices), spell(&page, choices ^ 7));
        prop_assert!(former_keys(&now, &identify(&now).unwrap()).contains(&former_key(&then).unwrap()));
    }
}
