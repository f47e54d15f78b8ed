//! Sittings, and their summaries as topics and as prose.

use super::*;

const HOUR: Time = 3_600_000;

fn desk_with_two_sittings() -> Desk {
    let desk = Desk::with_provider();
    desk.add("https://a.example/(x)", "Kelp [forests] <b>", "Otters live there. They eat.", 0);
    desk.add("https://b.example/1", "Chains", "", 3 * HOUR);
    desk.add("https://b.example/2", "Brakes", "", 3 * HOUR);
    desk
}

fn summarise(desk: &Desk, prose: bool) -> Value {
    desk.send("summarise", json!({"title": "Monday", "filter": {}, "prose": prose}))
}

#[test]
fn a_long_pause_starts_a_new_sitting() {
    let sittings = desk_with_two_sittings().send("sittings", json!({"filter": {}, "limit": 9}));
    let shape = sittings.as_array().unwrap().iter().map(|it| json!([it["items"], it["topics"]]));
    assert_eq!(Vec::from_iter(shape), [json!([3, ["Kelp"]]), json!([2, ["b.example"]])]);
}

#[test]
fn a_local_summary_groups_topics_and_keeps_titles_as_text() {
    let desk = desk_with_two_sittings();
    let expected = r"## Kelp

- [Giant kelp](<https://shore.example/kelp>) – How fast does giant kelp grow?
- [Kelp \[forests\] \<b>](<https://a.example/(x)>) – Otters live there.

## b.example

- [Chains](<https://b.example/1>)
- [Brakes](<https://b.example/2>)

## Also

- [Sourdough starter](<https://oven.example/starter>) – Feed a sourdough starter flour daily.";
    assert_eq!(summarise(&desk, false)["outcome"]["text"], expected);
    assert!(desk.prompts().is_empty() && desk.log().is_empty());
}

#[test]
fn prose_links_only_to_its_sources_and_leaves_blocked_sites_out() {
    let desk = Desk::with_provider();
    desk.block("oven.example");
    desk.http.say("Kelp![1] ![x](https://x.example/p.png) [y](https://x.example/)");
    assert_eq!(
        summarise(&desk, true)["outcome"]["text"],
        format!(
            "Kelp\\![\\[1\\]](<{KELP}>) x y\n\n---\n\n1. [Giant kelp](<{KELP}>)\n\nThis covers 1 of 2 items. The rest are from blocked sites."
        )
    );
    assert_eq!(texts(&json!(records(&desk.prompts()[0][1])), "url"), [KELP]);
}

#[test]
fn when_the_provider_fails_the_local_summary_stands_in() {
    let desk = desk_with_two_sittings();
    let failed = summarise(&desk, true);
    assert_eq!(failed["problem"]["code"], "provider");
    assert_eq!(failed["outcome"], summarise(&desk, false)["outcome"]);
    desk.send("forget", json!({"url": KELP}));
    assert!(!desk.stores("shore.example"));
}
