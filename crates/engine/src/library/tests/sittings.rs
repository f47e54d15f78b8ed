//! Sittings in the timeline: their names, their folds, and where an item's row is.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const MINUTE: Time = 60_000;
const A_DAY: Time = 24 * 60;

impl Archive {
    /// With no `text` it is a visit.
    pub(super) fn seen(&self, address: &str, title: &str, text: Option<&str>, ago: Time) -> Value {
        let (url, time) = (format!("https://{address}"), self.rig.now() - ago * MINUTE);
        self.add(json!({"url": url, "title": title, "text": text, "time": time}))
    }

    pub(super) fn read(&self, address: &str, title: &str, ago: Time) -> Value {
        self.seen(address, title, Some("Some text."), ago)
    }

    fn entries(&self, mut view: Value) -> Vec<Value> {
        (view["offset"], view["limit"]) = (0.into(), 1_000.into());
        self.ask("timeline", view)["entries"].as_array().unwrap().clone()
    }

    /// Each row's title, or for a fold its count.
    fn rows(&self, view: Value) -> Value {
        let row = |it: &Value| it.pointer("/fold/visits").unwrap_or(&it["item"]["title"]).clone();
        self.entries(view).iter().map(row).collect()
    }
}

#[test]
fn a_sitting_is_named_by_its_topic_and_an_item_alone_has_none() {
    let archive = Archive::new();
    archive.read("a.example/1", "Choosing a kayak", 20);
    archive.read("b.example/1", "Kayak paddles compared", 5);
    archive.read("c.example/1", "Alone", 100);
    archive.read("d.example/1", "Pruning roses", 200);
    archive.read("e.example/1", "Tax returns", 190);
    let entries = archive.entries(json!({"filter": {}}));
    let now = archive.rig.now();
    let kayaks = json!({"start": now - 20 * MINUTE, "end": now - 5 * MINUTE, "items": 2, "topics": ["Kayak"]});
    assert_eq!(entries[1]["sitting"], kayaks);
    assert_eq!(entries[2]["sitting"], Value::Null);
    assert_eq!(entries[3]["sitting"]["topics"], json!(["Pruning roses"]));
    assert_eq!(archive.ask("activity", json!({"filter": {}}))[0]["headings"], json!([0, 3]));
}

#[test]
fn a_page_read_again_that_day_is_in_both_sittings_also_after_a_restart() {
    let archive = Archive::new();
    for ago in [300, 290, 10] {
        archive.read("a.example/1", "Twice", ago);
    }
    archive.read("b.example/1", "Morning", 295);
    // Enough changes for the catalog to be saved.
    (0..40).for_each(|n| drop(archive.read(&format!("old.example/{n}"), "Old", 9 * A_DAY)));
    archive.rig.settle(&archive.engine);
    let archive = archive.restarted();
    let today = json!({"filter": {"after": archive.rig.now() - 400 * MINUTE}});
    assert_eq!(archive.rows(today.clone()), json!(["Twice", "Twice", "Morning"]));
    assert_eq!(archive.rows(json!({"filter": {"site": "a.example"}})), json!(["Twice"]));

    let morning = archive.rig.now() - 295 * MINUTE;
    let items = archive.ask("sittingItems", json!({"filter": {}, "time": morning}));
    assert_eq!(each(&items, "/title"), json!(["Morning", "Twice"]));
    archive.ask("forget", json!({"url": "https://a.example/1"}));
    assert_eq!(archive.rows(today), json!(["Morning"]));
}

#[test]
fn bare_titles_fold_beside_text_unless_they_are_labelled_or_asked_for() {
    let archive = Archive::new();
    archive.seen("x.example/1", "x1", None, 1);
    archive.read("a.example/1", "Read", 2);
    archive.seen("x.example/2", "x2", None, 3);
    archive.seen("b.example/", "b", None, 4);
    archive.tag(&archive.seen("c.example/", "Tagged", None, 5), "keep");
    assert_eq!(archive.rows(json!({"filter": {}})), json!(["Read", "Tagged", 3]));
    let fold = json!({"visits": 3, "sites": ["x.example", "b.example"], "open": false});
    assert_eq!(archive.entries(json!({"filter": {}}))[2]["fold"], fold);
    let open = json!({"filter": {}, "unfolded": [archive.rig.now() - MINUTE]});
    assert_eq!(archive.rows(open), json!(["Read", "Tagged", 3, "x1", "x2", "b"]));
    let visits = json!({"filter": {"kind": "visit"}});
    assert_eq!(archive.rows(visits), json!(["x1", "x2", "b", "Tagged"]));
}

#[test]
fn among_titles_alone_only_routine_folds() {
    let archive = Archive::new();
    (0..5).for_each(|day| drop(archive.seen("news.example/", "Front page", None, day * A_DAY)));
    for tool in ["web.whatsapp.com/", "calendar.work.example/week/9", "localhost:3000/a"] {
        archive.seen(tool, "Tool", None, 2);
    }
    archive.seen("news.example/story", "Story", None, 3);
    let today = json!({"filter": {"after": archive.rig.now() - 60 * MINUTE}});
    assert_eq!(archive.rows(today.clone()), json!(["Story", 4]));
    archive.ask("setRule", json!({"pattern": "web.whatsapp.com", "level": "allow"}));
    assert_eq!(archive.rows(today), json!(["Tool", "Story", 3]));
}

#[test]
fn a_rule_for_pages_is_offered_only_where_it_would_not_cover_more() {
    let archive = Archive::new();
    let ids = ["www.a.example/one", "a.example/two", "b.example/?page=2", "c.example/"]
        .map(|address| archive.read(address, "t", 0));
    let offered = |ids: &[Value]| archive.ask("patternsFor", json!({"ids": ids}));
    assert_eq!(offered(&ids[..2])["pages"], json!(["a.example/one", "a.example/two"]));
    assert_eq!(offered(&ids[..3])["pages"], json!([]));
    assert_eq!(offered(&ids[3..])["pages"], json!([]));
    assert_eq!(
        each(&offered(&ids)["sites"], "/name"),
        json!(["a.example", "b.example", "c.example"])
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_sighting_is_found_at_a_row_of_its_sitting_and_slices_add_up(
        sightings in prop::collection::vec((0..12, 0..4i64, 0..150i64), 1..30),
        limit in 1..7usize,
    ) {
        let archive = Archive::new();
        let see = |&(name, day, minutes): &(i32, Time, Time)| {
            let (text, ago) = ((name % 3 == 0).then_some("Text."), day * A_DAY / 2 + minutes);
            (archive.seen(&format!("s{name}.example/"), "t", text, ago), archive.rig.now() - ago * MINUTE)
        };
        let mut unfolded = Vec::new();
        for (id, time) in Vec::from_iter(sightings.iter().map(see)) {
            let sought = json!({"filter": {}, "unfolded": unfolded, "id": id, "time": time});
            let place = archive.ask("findInTimeline", sought);
            unfolded.extend(place["unfold"].as_i64());
            let rows = archive.entries(json!({"filter": {}, "unfolded": unfolded}));
            let row = &rows[place["offset"].as_u64().unwrap() as usize];
            prop_assert_eq!((&row["item"]["id"], &row["fold"]), (&id, &Value::Null));
            if let Some(start) = row["sitting"]["start"].as_i64() {
                prop_assert!((start..=row["sitting"]["end"].as_i64().unwrap()).contains(&time));
            }
        }
        unfolded.pop();
        let view = json!({"filter": {}, "unfolded": unfolded});
        let whole = archive.entries(view.clone());
        for (number, expected) in whole.chunks(limit).enumerate() {
            let slice = json!({"filter": {}, "unfolded": unfolded, "offset": number * limit, "limit": limit});
            prop_assert_eq!(archive.ask("timeline", slice), json!({"entries": expected, "total": whole.len()}));
        }
        let rows = each(&archive.ask("activity", view), "/rows");
        let rows: u64 = rows.as_array().unwrap().iter().filter_map(Value::as_u64).sum();
        prop_assert_eq!(rows as usize, whole.len());
    }
}
