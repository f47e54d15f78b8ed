//! The days on which an item is listed, and the popup's recent items.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_protocol::DAY;

use super::*;
use crate::library::recent::RECENT_KEY;
use crate::platform::Table;

const HOUR: Time = DAY / 24;

#[test]
fn an_item_is_listed_on_each_day_it_was_seen_and_time_filters_match_any() {
    let archive = Archive::new();
    let now = archive.rig.now();
    for ago in [5 * DAY, HOUR, 0] {
        archive.page_at("often", now - ago);
    }
    archive.page_at("once", now - 2 * DAY);
    assert_eq!(archive.listed(json!({})), json!(["often", "often", "once", "often"]));
    assert_eq!(archive.listed(json!({"before": now - DAY})), json!(["once", "often"]));
    let between = json!({"after": now - 3 * DAY, "before": now - DAY});
    assert_eq!(archive.listed(between), json!(["once"]));
    assert_eq!(archive.listed(json!({"site": "often.example"})), json!(["often", "often"]));
    assert_eq!(archive.listed(json!({"kind": "conversation"})), json!([]));
}

#[test]
fn days_are_those_of_the_users_calendar() {
    let archive = Archive::new();
    let noon = archive.rig.now();
    archive.page_at("a", noon);
    archive.page_at("b", noon - 5 * HOUR);
    let days = || archive.ask("activity", json!({"filter": {}}));
    assert_eq!(each(&days(), "/day"), json!(["2026-06-15"]));
    archive.rig.host.utc_offset.set(-8 * HOUR);
    assert_eq!(each(&days(), "/day"), json!(["2026-06-15", "2026-06-14"]));
}

#[test]
fn the_popups_record_holds_the_newest_six_and_never_a_forgotten_item() {
    let archive = Archive::new();
    let recent = || {
        let rows = archive.rig.store.rows.borrow();
        let bytes = rows.get(&(Table::Meta, RECENT_KEY.into()))?;
        Some(each(&serde_json::from_slice::<Value>(bytes).unwrap()["recent"], "/title"))
    };
    for name in ["a", "b", "c", "d", "e", "f", "g"] {
        archive.page(name);
    }
    archive.rig.settle(&archive.engine);
    assert_eq!(recent(), Some(json!(["g", "f", "e", "d", "c", "b"])));
    archive.ask("forget", json!({"url": url("g")}));
    assert_eq!(recent(), None);
    archive.rig.settle(&archive.engine);
    assert_eq!(recent(), Some(json!(["f", "e", "d", "c", "b", "a"])));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn pages_and_day_counts_add_up_to_the_sorted_whole(
        sightings in prop::collection::vec((0..8, 0..120i64), 0..30),
        limit in 1..9usize,
    ) {
        let archive = Archive::new();
        let mut latest_a_day = std::collections::BTreeMap::new();
        for (name, hours) in sightings {
            let time = archive.rig.now() - hours * HOUR;
            let id = archive.page_at(&format!("s{name}"), time).as_u64().unwrap();
            let latest = latest_a_day.entry((time / DAY, id)).or_insert(time);
            *latest = time.max(*latest);
        }
        let mut whole: Vec<_> = latest_a_day.into_iter().map(|((_, id), time)| (time, id)).collect();
        whole.sort_unstable_by(|a, b| b.cmp(a));

        for (number, expected) in whole.chunks(limit).chain([&[][..]]).enumerate() {
            let slice = json!({"filter": {"kind": "page"}, "offset": number * limit, "limit": limit});
            let page = archive.ask("timeline", slice);
            let (times, ids): (Vec<Time>, Vec<u64>) = expected.iter().copied().unzip();
            prop_assert_eq!(each(&page["entries"], "/time"), json!(times));
            prop_assert_eq!(each(&page["entries"], "/item/id"), json!(ids));
            prop_assert_eq!(&page["total"], &json!(whole.len()));
        }
        let counts: Vec<_> = whole.chunk_by(|a, b| a.0 / DAY == b.0 / DAY).map(<[_]>::len).collect();
        let days = archive.ask("activity", json!({"filter": {"kind": "page"}}));
        prop_assert_eq!(each(&days, "/entries"), json!(counts));
    }
}
