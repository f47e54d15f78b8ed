//! Visits and deletions, through the requests that the service worker sends.

use retrace_protocol::history::Deletion;
use retrace_protocol::{DAY, Time};
use serde_json::{Value, json};

use crate::Engine;
use crate::testing::{BrowserHistory, Rig, send};

const PAGE: &str = "https://a.test/guide";
const OTHER: &str = "https://a.test/other";
const CHAT: &str = "https://claude.ai/chat/1";
const MINUTE: Time = 60_000;

/// Someone with pages and chats on, and the history source off.
struct Person {
    rig: Rig,
    engine: Engine,
    history: BrowserHistory,
}

impl Person {
    fn new() -> Self {
        let rig = Rig::default();
        let person = Self { engine: rig.open().unwrap(), rig, history: BrowserHistory::default() };
        person.configure(json!({"pages": true, "chats": true}));
        person
    }

    fn ask(&self, kind: &str, mut fields: Value) -> Value {
        fields["type"] = kind.into();
        self.rig.advance(1);
        send(&self.engine, fields).unwrap()
    }

    fn configure(&self, settings: Value) {
        self.ask("configure", json!({"settings": settings}));
    }

    /// Gives the time of the request. The browser records the visit a little later.
    fn load(&mut self, url: &str) -> Time {
        self.rig.advance(MINUTE);
        let opened_at = self.rig.now();
        self.history.add(url, opened_at + 300);
        self.rig.advance(1_000);
        opened_at
    }

    fn capture(&mut self, url: &str, text: &str, opened_at: Time) {
        self.ask(
            "capturePage",
            json!({"url": url, "title": "Title", "text": text, "openedAt": opened_at}),
        );
        self.confirm();
    }

    fn read(&mut self, url: &str, text: &str) -> Time {
        let opened_at = self.load(url);
        self.capture(url, text, opened_at);
        opened_at
    }

    fn write(&mut self, prompts: &[&str], opened_at: Time) {
        let turns =
            Vec::from_iter(prompts.iter().map(|it| json!({"role": "user", "text": it, "id": it})));
        let chat = json!({
            "url": CHAT, "title": "Chat", "turns": turns, "reachesEnd": true, "live": true,
            "openedAt": opened_at,
        });
        self.ask("captureChat", chat);
        self.confirm();
    }

    fn confirm(&mut self) {
        self.history.confirm(&self.engine).unwrap();
    }

    fn unreported(&mut self, test: impl Fn(&str, Time) -> bool) -> Deletion {
        self.rig.advance(1_000);
        self.history.delete(self.rig.now(), test)
    }

    fn report(&mut self, deletions: &[Deletion]) {
        self.rig.advance(600);
        self.history.report(&self.engine, deletions).unwrap();
        self.confirm();
    }

    fn delete(&mut self, test: impl Fn(&str, Time) -> bool) {
        let deletion = self.unreported(test);
        self.report(&[deletion]);
    }

    fn clear(&mut self) {
        self.rig.advance(1_000);
        let clearing = self.history.clear(self.rig.now());
        self.report(&[clearing]);
    }

    fn delete_another_page(&mut self) {
        self.read(OTHER, "other");
        self.delete(|url, _| url == OTHER);
        assert_eq!(self.text(OTHER), None);
    }

    fn get(&self, url: &str) -> Value {
        self.ask("get", json!({"url": url}))
    }

    /// With that of its earlier copies.
    fn text(&self, url: &str) -> Option<String> {
        let item = Some(self.get(url)).filter(|item| !item.is_null())?;
        let list = |name: &str| item[name].as_array().cloned().unwrap_or_default();
        let parts = [vec![item.clone()], list("turns"), list("copies")].concat();
        Some(Vec::from_iter(parts.iter().filter_map(|part| part["text"].as_str())).join(" "))
    }

    fn trashed(&self) -> Vec<Value> {
        let groups = self.ask("trash", json!({}));
        groups
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| it["ids"].as_array().unwrap().clone())
            .collect()
    }

    fn restore(&mut self) {
        self.ask("restoreFromTrash", json!({"ids": self.trashed()}));
        self.confirm();
    }
}

#[test]
fn deleting_the_last_hour_leaves_januarys_copy() {
    let mut person = Person::new();
    person.read(PAGE, "january");
    person.rig.advance(150 * DAY);
    person.delete(|_, _| true);
    let opened_at = person.read(PAGE, "june");
    person.rig.advance(20 * MINUTE);
    person.capture(PAGE, "june\n\nscrolled", opened_at);
    person.delete(|_, time| time > opened_at);
    assert_eq!((person.text(PAGE).unwrap(), person.trashed()), ("january".into(), vec![]));
}

#[test]
fn a_quick_second_load_is_not_saved_by_the_visit_of_the_first() {
    for deleted in [PAGE, OTHER] {
        let mut person = Person::new();
        person.read(PAGE, "first");
        person.rig.advance(200);
        let opened_at = person.rig.now();
        person.history.add(PAGE, opened_at + 300);
        person.history.add(OTHER, opened_at + 100);
        person.rig.advance(1_000);
        // Its visit is deleted before it has been confirmed.
        let page = json!({"url": PAGE, "title": "Title", "text": "second", "openedAt": opened_at});
        person.ask("capturePage", page);
        let deletion = person.unreported(|url, time| url == deleted && time > opened_at);
        let just_visited = vec![opened_at + if deleted == PAGE { 300 } else { 100 }];
        person.report(&[Deletion { just_visited, ..deletion }]);
        let text = person.text(PAGE).unwrap();
        assert_eq!((text.contains("first"), text.contains("second")), (true, deleted == OTHER));
    }
}

#[test]
fn text_read_after_a_title_only_visit_goes_and_the_visit_stays() {
    let mut person = Person::new();
    person.configure(json!({"history": true}));
    let visited = person.load(PAGE) + 300;
    person
        .ask("recordVisits", json!({"visits": [{"url": PAGE, "title": "Title", "time": visited}]}));
    let opened_at = person.read(PAGE, "marmot");
    person.delete(|_, time| time > opened_at);
    let item = person.get(PAGE);
    assert_eq!([&item["kind"], &item["seen"]], [&json!("visit"), &json!([visited])]);
    person.delete(|_, _| true);
    assert_eq!(person.text(PAGE), None);
}

#[test]
fn a_visit_in_the_middle_goes_alone() {
    let mut person = Person::new();
    let [_, second, third] = ["one", "two", "three"].map(|text| person.read(PAGE, text));
    person.delete(|_, time| (second..third).contains(&time));
    assert_eq!(person.text(PAGE).unwrap(), "three one");
}

#[test]
fn a_chat_loses_the_turns_of_the_deleted_visit_and_keeps_later_ones() {
    let mut person = Person::new();
    let first = person.load(CHAT);
    person.write(&["one"], first);
    let second = person.load(CHAT);
    person.write(&["one", "two"], second);
    let deletion = person.unreported(|_, time| time > second);
    person.write(&["one", "two", "three"], second);
    person.report(&[deletion]);
    assert_eq!(person.text(CHAT).unwrap(), "one three");
    let third = person.load(CHAT);
    person.write(&["one", "two", "three"], third);
    assert_eq!(person.text(CHAT).unwrap(), "one three");
}

#[test]
fn the_browsers_own_expiry_takes_nothing() {
    let mut person = Person::new();
    let tracked = format!("{PAGE}?utm_source=x");
    person.read(&tracked, "old");
    person.rig.advance(60 * DAY);
    let later = person.read(PAGE, "old\n\nnew");
    person.rig.advance(30 * DAY);
    person.delete(|_, time| time < later);
    assert_eq!(person.text(PAGE).unwrap(), "old\n\nnew");
}

#[test]
fn absence_alone_takes_nothing() {
    let mut person = Person::new();
    person.capture(PAGE, "never recorded", person.rig.now());
    let added = "https://a.test/added";
    person.read(added, "here");
    person.rig.advance(DAY);
    person.ask("add", json!({"items": [{"url": added, "title": "", "text": "elsewhere"}]}));
    person.confirm();
    person.delete_another_page();
    assert_eq!(person.text(PAGE).unwrap(), "never recorded");
    person.delete(|url, _| url == added);
    assert_eq!(person.text(added).unwrap(), "elsewhere");
}

#[test]
fn a_visit_lost_in_a_crash_goes_only_when_its_own_address_is_deleted() {
    let mut person = Person::new();
    person.load(PAGE);
    let opened_at = person.read(PAGE, "text");
    let lost = Deletion { followed: false, ..person.unreported(|_, time| time > opened_at) };
    let found = json!([{"id": person.get(PAGE)["id"], "addresses": [{"url": PAGE, "times": []}]}]);
    person.ask("historyRemoved", json!({"deletions": [lost], "found": found, "byItself": true}));
    person.delete_another_page();
    let named = [person.unreported(|_, _| true)];
    person.ask("historyRemoved", json!({"deletions": named, "found": [], "byItself": true}));
    assert_eq!(person.text(PAGE).unwrap(), "text");
    person.report(&named);
    assert_eq!(person.text(PAGE), None);
}

#[test]
fn a_deletion_that_was_not_followed_is_not_followed_later() {
    let mut person = Person::new();
    person.read(PAGE, "one");
    let second = person.read(PAGE, "one\n\ntwo");
    person.read(OTHER, "other");
    let unfollowed =
        Deletion { followed: false, ..person.unreported(|url, at| url == PAGE && at > second) };
    let followed = person.unreported(|url, _| url == OTHER);
    person.report(&[unfollowed, followed]);
    assert_eq!(person.text(OTHER), None);
    person.delete_another_page();
    assert_eq!(person.text(PAGE).unwrap(), "one\n\ntwo");
}

#[test]
fn a_late_report_needs_no_names_and_spares_a_later_visit() {
    let mut person = Person::new();
    person.read(PAGE, "both\n\nbefore");
    let deletion = Deletion { urls: Vec::new(), ..person.unreported(|_, _| true) };
    person.read(PAGE, "both\n\nafter");
    person.report(&[deletion]);
    assert_eq!(person.text(PAGE).unwrap(), "both\n\nafter");
}

#[test]
fn nine_items_are_forgotten_and_ten_go_to_the_trash_and_can_come_back_for_good() {
    let mut person = Person::new();
    let urls = Vec::from_iter((0..19).map(|n| format!("{PAGE}/{n}")));
    let times = Vec::from_iter(urls.iter().map(|url| person.read(url, "marmot")));
    person.delete(|_, time| time < times[9]);
    assert_eq!((person.text(&urls[8]), person.trashed().len()), (None, 0));
    person.delete(|_, _| true);
    person.delete_another_page();
    assert_eq!((person.text(&urls[9]), person.trashed().len()), (None, 10));
    person.restore();
    person.delete_another_page();
    assert_eq!((person.text(&urls[9]).unwrap(), person.trashed()), ("marmot".into(), vec![]));
}

#[test]
fn a_tagged_page_stays_and_untagging_it_later_erases_nothing() {
    let mut person = Person::new();
    person.read(PAGE, "heron");
    let ids = [person.get(PAGE)["id"].take()];
    person.ask("tagItems", json!({"ids": ids, "add": ["keep"], "remove": []}));
    person.confirm();
    person.delete(|_, _| true);
    person.ask("tagItems", json!({"ids": ids, "add": [], "remove": ["keep"]}));
    person.delete_another_page();
    assert_eq!(person.text(PAGE).unwrap(), "heron");
}

#[test]
fn clearing_covers_only_the_time_that_the_browser_held_and_never_erases() {
    let mut person = Person::new();
    let expired = "https://a.test/expired";
    person.read(expired, "expired");
    person.rig.advance(100 * DAY);
    person.read(PAGE, "marmot");
    person.clear();
    person.rig.advance(400 * DAY);
    person.rig.settle(&person.engine);
    assert_eq!((person.text(PAGE), person.text(expired).unwrap()), (None, "expired".into()));
    person.restore();
    assert_eq!(person.text(PAGE).unwrap(), "marmot");

    person.read(PAGE, "marmot\n\nrestored");
    person.clear();
    person.restore();
    person.read(OTHER, "other");
    person.clear();
    assert_eq!(
        (person.text(OTHER), person.text(PAGE).unwrap()),
        (None, "marmot\n\nrestored".into())
    );
}

#[test]
fn a_deletion_that_cannot_be_stored_is_shown_and_can_be_sent_again() {
    let mut person = Person::new();
    person.read(PAGE, "text");
    let deletion = [person.unreported(|_, _| true)];
    person.rig.faults.fail(0, 2);
    assert!(person.history.report(&person.engine, &deletion).is_err());
    assert!(person.ask("status", json!({}))["problem"].is_object());
    person.rig.faults.fail(0, 0);
    person.report(&deletion);
    assert_eq!(person.text(PAGE), None);
}

#[test]
fn a_doubtful_visit_counts_only_if_its_pages_load_would() {
    let person = Person::new();
    let before = person.rig.now();
    person.configure(json!({"pausedUntil": before + DAY}));
    person.rig.advance(3 * DAY);
    person.configure(json!({"history": true}));
    for (url, loaded) in [(PAGE, before + MINUTE), (OTHER, before - MINUTE)] {
        let (section, clicked) = (format!("{url}#part"), before + 2 * DAY);
        let entry = |url: &str, time: Time| {
            let visits = json!([{"id": time.to_string(), "time": time, "transition": "link"}]);
            json!({"url": url, "title": "Title", "visits": visits})
        };
        let visits = json!([{"url": section, "title": "Title", "time": clicked}]);
        let trail = [entry(url, loaded), entry(&section, clicked)];
        person.ask("recordVisits", json!({"visits": visits, "trail": trail}));
    }
    assert_eq!([PAGE, OTHER].map(|url| person.text(url).is_some()), [false, true]);
}

#[test]
fn a_load_counts_once_however_often_it_is_reported_and_read() {
    let mut person = Person::new();
    person.configure(json!({"history": true}));
    for is_read in [false, true, false] {
        let opened_at = if is_read { person.read(PAGE, "text") } else { person.load(PAGE) };
        let visits = json!([{"url": PAGE, "title": "Title", "time": opened_at + 300}]);
        for _ in 0..2 {
            person.ask("recordVisits", json!({"visits": visits}));
        }
    }
    assert_eq!(person.get(PAGE)["visits"], 3);
}

#[test]
fn a_chat_with_no_name_goes_by_its_first_prompt_though_the_history_came_first() {
    let mut person = Person::new();
    person.configure(json!({"history": true}));
    let time = person.load(CHAT);
    person.ask("recordVisits", json!({"visits": [{"url": CHAT, "title": "Claude", "time": time}]}));
    assert_eq!(person.get(CHAT)["title"], "Claude");
    let turns = json!([{"role": "user", "text": "Name a bird"}]);
    let chat = json!({"url": CHAT, "title": "", "turns": turns, "reachesEnd": true, "live": true});
    person.ask("captureChat", chat);
    assert_eq!(person.get(CHAT)["title"], "Name a bird");
}
