//! Bulk actions commit in steps, and still act, fail and are undone as one.

use std::pin::pin;

use futures::FutureExt;
use retrace_engine::Engine;
use retrace_engine::testing::{Rig, send};
use retrace_protocol::{Event, Request};
use serde_json::{Value, json};

const COUNT: u32 = 2_100;

fn visits() -> Vec<Value> {
    (0..COUNT).map(|n| json!({"url": format!("https://v.test/{n}"), "title": "Otter"})).collect()
}

fn items(engine: &Engine) -> Value {
    send(engine, json!({"type": "status"})).unwrap()["items"].clone()
}

#[test]
fn a_long_list_with_one_bad_address_stores_nothing() {
    let engine = Rig::default().open().unwrap();
    let mut list = visits();
    list.push(json!({"url": "nowhere", "title": ""}));
    let error = send(&engine, json!({"type": "add", "items": list})).unwrap_err();
    assert!(error.message.starts_with("items[2100].url"));
    assert_eq!(items(&engine), 0);
}

#[test]
fn a_forget_that_takes_several_commits_is_undone_whole() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    send(&engine, json!({"type": "add", "items": visits()})).unwrap();
    rig.host.events.take();
    let ids = Vec::from_iter(1..=COUNT);
    let done = send(&engine, json!({"type": "forgetItems", "ids": ids})).unwrap();
    assert!(rig.host.events.take().iter().filter(|it| **it == Event::Changed).count() > 1);
    assert_eq!((&done["forgotten"], items(&engine)), (&json!(COUNT), json!(0)));
    send(&engine, json!({"type": "undo", "id": done["undo"]})).unwrap();
    assert_eq!(items(&engine), COUNT);
    assert_eq!(items(&rig.open().unwrap()), COUNT);
}

#[test]
fn commits_are_smaller_while_somebody_is_typing() {
    let commits = |since_keystroke| {
        let rig = Rig::default();
        let engine = rig.open().unwrap();
        send(&engine, json!({"type": "search", "query": "otter", "mode": "words"})).unwrap();
        rig.advance(since_keystroke);
        send(&engine, json!({"type": "add", "items": visits()})).unwrap();
        rig.host.events.take().iter().filter(|it| **it == Event::Changed).count()
    };
    assert!(commits(1_000) > 4 * commits(60_000));
}

#[test]
fn a_commit_waits_for_the_next_keystroke_to_end_or_for_a_pause() {
    let keystroke = json!({"type": "search", "query": "otter", "mode": "words"});
    for goes_on_typing in [true, false] {
        let rig = Rig::default();
        let engine = rig.open().unwrap();
        send(&engine, keystroke.clone()).unwrap();
        rig.advance(100);
        let add = Request::parse(json!({"type": "add", "items": visits()})).unwrap();
        let mut adding = pin!(engine.handle(add, Vec::new()));
        assert!(adding.as_mut().now_or_never().is_none());
        assert_eq!(items(&engine), 0);
        match goes_on_typing {
            true => drop(send(&engine, keystroke.clone()).unwrap()),
            false => rig.advance(1_000),
        }
        adding.now_or_never().unwrap().unwrap();
        assert_eq!(items(&engine), COUNT);
    }
}

#[test]
fn a_failure_midway_says_how_far_the_action_got() {
    let forget = json!({"type": "forgetItems", "ids": Vec::from_iter(1..=COUNT)});
    let add = json!({"type": "add", "items": visits()});
    for (before, action, left) in [(None, &add, 2_000), (Some(&add), &forget, COUNT - 2_000)] {
        let rig = Rig::default();
        let engine = rig.open().unwrap();
        before.into_iter().for_each(|message| drop(send(&engine, message.clone()).unwrap()));
        rig.faults.fail(1, 1);
        let error = send(&engine, action.clone()).unwrap_err();
        assert!(error.message.starts_with("Stopped after 2000 items."), "{error}");
        assert_eq!(items(&engine), left);
    }
}
