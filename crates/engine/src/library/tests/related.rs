//! What stands beside an item in the reader, and beside the page in a tab.

use super::*;

impl Archive {
    fn chat_saying(&self, name: &str, reply: &str) -> Value {
        self.rig.advance(1_000);
        let turns =
            json!([{"role": "user", "text": "Sources?"}, {"role": "assistant", "text": reply}]);
        self.add(
            json!({"url": format!("https://claude.ai/chat/{name}"), "title": name, "turns": turns}),
        )
    }

    fn beside(&self, id: &Value, list: &str) -> Value {
        each(&self.ask("related", json!({"id": id}))[list], "/title")
    }
}

#[test]
fn around_the_same_time_has_the_times_and_leaves_out_routine() {
    let archive = Archive::new();
    let id = archive.read("this.example/", "This", 30);
    for (title, ago) in [("Later", 0), ("Before", 35), ("Morning", 300)] {
        archive.read(&format!("a.example/{ago}"), title, ago);
    }
    archive.seen("mail.google.com/mail/u/0", "Inbox", None, 30);
    archive.seen("b.example/", "Passed through", None, 30);
    archive.read("localhost:3000/", "Dev server", 31);
    (0..5).for_each(|day| drop(archive.read("board.example/", "Board", 29 + day * 24 * 60)));
    let nearby = archive.ask("related", json!({"id": id}))["nearby"].clone();
    assert_eq!(each(&nearby, "/item/title"), json!(["Later", "Before"]));
    assert_eq!(nearby[1]["time"], archive.rig.now() - 35 * 60_000);
}

#[test]
fn a_chat_and_the_page_that_it_links_to_find_each_other_in_any_spelling() {
    let cases = [
        (
            "docs.example/guide/set-up",
            "See [the guide](https://www.docs.example/guide/set-up/?utm_source=chatgpt.com#top).",
        ),
        ("wiki.example/Otter_(animal)", "[Otter](https://wiki.example/Otter_%28animal%29)"),
        ("wiki.example/Caf%C3%A9", "It is at https://wiki.example/Café, I think."),
        ("www.youtube.com/watch?v=aB3dE5gH7jK", "Watch <https://youtu.be/aB3dE5gH7jK>"),
        ("front.example/", "**https://front.example**"),
        (
            "forum.example/item?id=41",
            "[https://forum.example/item?id=41](https://forum.example/item?id=41)",
        ),
    ];
    let archive = Archive::new();
    archive.chat_saying("near", "https://docs.example/guide/set-up/more https://front.example/a https://forum.example/item?id=42");
    for (at, (address, reply)) in cases.into_iter().enumerate() {
        let (page, name) = (archive.read(address, address, 0), format!("c{at}"));
        let chat = archive.chat_saying(&name, reply);
        assert_eq!(archive.beside(&chat, "linked"), json!([address]));
        assert_eq!(archive.beside(&page, "mentionedIn"), json!([name]), "{address}");
    }
}

#[test]
fn a_forgotten_page_or_chat_is_linked_no_more() {
    let archive = Archive::new();
    let (page, other) = (archive.page("kept"), archive.page("gone"));
    let reply = format!("{} and {}", url("gone"), url("kept"));
    let (chat, newer) = (archive.chat_saying("old", &reply), archive.chat_saying("new", &reply));
    assert_eq!(archive.beside(&chat, "linked"), json!(["gone", "kept"]));
    assert_eq!(archive.beside(&page, "mentionedIn"), json!(["new", "old"]));
    archive.ask("forgetItems", json!({"ids": [other, newer]}));
    assert_eq!(archive.beside(&chat, "linked"), json!(["kept"]));
    assert_eq!(archive.beside(&page, "mentionedIn"), json!(["old"]));
}

#[test]
fn the_sitting_under_way_is_not_before() {
    let archive = Archive::new();
    let times = || {
        let page = json!({"url": "https://www.a.example/1?utm_source=x", "title": "t"});
        archive.ask("seenBefore", page)["times"].clone()
    };
    for ago in [50, 25, 1] {
        archive.read("a.example/1", "t", ago);
    }
    assert_eq!(times(), json!([]));
    for ago in [3_000, 200, 190] {
        archive.read("a.example/1", "t", ago);
    }
    assert_eq!(times(), json!([190, 3_000].map(|ago: Time| archive.rig.now() - ago * 60_000)));
}

#[test]
fn a_page_that_is_not_kept_is_related_by_its_title_and_by_links_to_it() {
    let archive = Archive::new();
    archive.read("a.example/1", "Waxing cross-country skis", 0);
    archive.read("b.example/1", "Tax returns", 0);
    archive.chat_saying("links", "Try https://new.example/wax");
    let about =
        |url: &str, title: &str| archive.ask("seenBefore", json!({"url": url, "title": title}));
    let found = about("https://new.example/wax", "Skis: -waxing");
    assert_eq!(each(&found["similar"], "/title"), json!(["Waxing cross-country skis"]));
    assert_eq!(each(&found["mentionedIn"], "/title"), json!(["links"]));
    for title in ["", "…", "Today"] {
        assert_eq!(about("https://other.example/", title)["similar"], json!([]), "{title}");
    }
    assert_eq!(about("https://www.google.com/search?q=skis", "skis")["similar"], json!([]));
}
