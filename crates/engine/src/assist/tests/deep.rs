//! Deep search: what the model is sent, and the fallbacks when it fails.

use retrace_protocol::DAY;

use super::*;

fn search(desk: &Desk, fields: Value) -> Value {
    desk.send("deepSearch", fields)["outcome"].take()
}

#[test]
fn the_model_sees_only_titles_addresses_and_times_and_picks_among_them() {
    let desk = Desk::with_provider();
    desk.http.say(r#"```json {"keywords": ["flour", "Flour", "a", "b", "c", "d", "e"]} ```"#);
    desk.http.say(r#"{"picks": [{"id": 40, "reason": "made up"}, {"id": 2, "reason": "bread"}]}"#);
    let found = search(&desk, json!({"question": "giant kelp", "depth": "superficial"}));
    assert_eq!(found["keywords"], json!(["flour", "a", "b", "c", "d"]));
    assert_eq!(texts(&found["picks"], "url"), [STARTER]);
    assert_eq!(texts(&found["picks"], "reason"), ["bread"]);
    assert_eq!(found["local"][0]["url"], KELP);
    assert_eq!(
        records(&desk.prompts()[1][1]),
        [
            json!({"id": 1, "title": "Giant kelp", "url": KELP, "visited": "2026-06-15 12:00"}),
            json!({"id": 2, "title": "Sourdough starter", "url": STARTER, "visited": "2026-06-15 12:02"}),
        ]
    );
}

#[test]
fn blocked_sites_and_items_outside_the_range_take_no_slot() {
    let desk = Desk::with_provider();
    let visits = |site: &'static str, age: Time| {
        let time = desk.rig.now() - age;
        let visit =
            move |n| json!({"url": format!("https://{site}/{n}"), "title": "Otter", "time": time});
        (0..110).map(visit)
    };
    let all = visits("open.example", DAY).chain(visits("shut.example", 0));
    desk.send("add", json!({"items": Vec::from_iter(all.chain(visits("old.example", 9 * DAY)))}));
    desk.block("shut.example");
    desk.http.say(r#"["otter"]"#);
    desk.http.say("[]");
    search(&desk, json!({"question": "otter", "filter": {"after": desk.rig.now() - 2 * DAY}}));
    let urls = texts(&json!(records(&desk.prompts()[1][1])), "url");
    assert_eq!(urls.len(), 100);
    assert!(urls.iter().all(|url| !url.contains("shut") && !url.contains("old")));
}

#[test]
fn unreadable_replies_fall_back_and_say_so() {
    let desk = Desk::with_provider();
    desk.http.say("kelp, maybe");
    desk.http.say("the first one");
    let words = ["that", "big", "kelp", "海獭", "的"];
    let found = search(&desk, json!({"question": "that big kelp 海獭的", "words": words}));
    assert_eq!(found["keywords"], json!(["kelp", "海獭", "that"]));
    assert_eq!((&found["ownKeywords"], &found["unranked"]), (&json!(true), &json!(true)));
    assert_eq!(found["picks"][0]["url"], KELP);
}

#[test]
fn after_a_bad_key_the_model_is_not_asked_again() {
    let desk = Desk::with_provider();
    desk.http.reply(401, &[], "{}");
    let exchange = desk.send("deepSearch", json!({"question": "giant kelp"}));
    assert!(exchange["problem"]["message"].as_str().unwrap().contains("key"));
    assert_eq!(exchange["outcome"]["picks"][0]["url"], KELP);
    assert_eq!(desk.prompts().len(), 1);
}

#[test]
fn it_needs_a_provider() {
    let error = send(&Desk::new().engine, json!({"type": "deepSearch", "question": "kelp"}));
    assert_eq!(error.unwrap_err().message, "No model provider is turned on.");
}
