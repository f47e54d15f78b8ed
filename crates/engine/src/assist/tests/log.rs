//! The chat log under stopping, forgetting and erasing.

use std::pin::pin;
use std::time::Duration;

use async_trait::async_trait;
use futures::executor::block_on;
use futures::{FutureExt, StreamExt, future, stream};
use retrace_protocol::{DAY, Request};
use retrace_providers::{Http, Response, Unreachable};

use super::*;

/// Begins every reply and never ends it.
struct Stalling;

#[async_trait(?Send)]
impl Http for Stalling {
    async fn send(&self, _: retrace_providers::Request) -> Result<Response, Unreachable> {
        let event = json!({"choices": [{"delta": {"content": "Half a metre"}}]});
        let start = stream::iter([Ok(format!("data: {event}\n\n").into_bytes())]);
        let body = start.chain(stream::pending()).boxed_local();
        Ok(Response { status: 200, headers: Vec::new(), body })
    }

    async fn sleep(&self, _: Duration) {
        future::pending().await
    }

    fn random(&self) -> f64 {
        0.0
    }
}

/// Runs `meanwhile` in the middle of an answer, which must make that answer end.
fn during_an_answer(meanwhile: impl Fn(&Desk)) -> Desk {
    let mut desk = Desk::new();
    desk.engine = Rig { http: Rc::new(Stalling), ..desk.rig.clone() }.open().unwrap();
    desk.rig.settle(&desk.engine);
    desk.adopt(json!({"chat": {"provider": "openai", "model": "m"}}));
    {
        let request = Request::parse(json!({"type": "ask", "question": ABOUT_KELP})).unwrap();
        let mut answer = pin!(desk.engine.handle(request, Vec::new()));
        assert!(answer.as_mut().now_or_never().is_none());
        let running = &desk.log()[0];
        assert_eq!([&running["stage"], &running["outcome"]["text"]], ["writing", "Half a metre"]);
        meanwhile(&desk);
        assert!(answer.now_or_never().is_some_and(|reply| reply.is_ok()));
    }
    desk
}

#[test]
fn stopping_or_turning_the_provider_off_keeps_what_has_arrived() {
    let stop: fn(&Desk) = |desk| drop(desk.send("cancelExchange", json!({"id": 1})));
    for meanwhile in [stop, |desk| desk.adopt(json!({}))] {
        let entry = &during_an_answer(meanwhile).log()[0];
        assert_eq!([&entry["stage"], &entry["outcome"]["text"]], ["cancelled", "Half a metre"]);
    }
}

#[test]
fn an_answer_in_flight_does_not_write_back_what_was_forgotten_cleared_or_erased() {
    let desk = during_an_answer(|desk| drop(desk.send("forget", json!({"url": KELP}))));
    assert!(desk.log()[0]["scrubbed"] == true && !desk.stores("metre"));
    for kind in ["clearChatLog", "eraseEverything"] {
        let fields = if kind == "clearChatLog" { json!({"project": 0}) } else { json!({}) };
        let desk = during_an_answer(|desk| drop(desk.send(kind, fields.clone())));
        assert!(desk.log().is_empty() && !desk.stores("Half a metre\""), "{kind}");
    }
}

#[test]
fn the_record_matches_the_request_and_is_written_before_it_is_sent() {
    let desk = during_an_answer(|desk| {
        let restarted = desk.rig.open().unwrap();
        let sent = send(&restarted, json!({"type": "sent", "id": 1})).unwrap();
        assert_eq!(sent[0]["url"], "https://api.openai.com/v1/chat/completions");
        let log = send(&restarted, json!({"type": "chatLog", "project": 0})).unwrap();
        assert_eq!(log[0]["stage"], "cancelled");
        desk.adopt(json!({}));
    });
    assert!(!desk.stores("secret"));
    let desk = Desk::with_provider();
    desk.http.say("Fast.");
    let sent = desk.send("sent", json!({"id": desk.ask(ABOUT_KELP)["id"]}));
    assert_eq!(texts(&sent[0]["messages"], "text"), desk.prompts()[0]);
}

#[test]
fn forgetting_reaches_quotes_answers_follow_ups_picks_and_prompts() {
    let desk = Desk::new();
    desk.ask(ABOUT_KELP);
    desk.ask("Feed sourdough starter flour?");
    desk.adopt(json!({"chat": {"provider": "openai", "model": "m"}}));
    for reply in ["A metre [1].", "That metre.", r#"["kelp"]"#, r#"[{"id": 1, "reason": "metre"}]"#]
    {
        desk.http.say(reply);
    }
    desk.send("ask", json!({"question": "Why?", "after": desk.ask(ABOUT_KELP)["id"]}));
    desk.send("deepSearch", json!({"question": "kelp"}));
    assert!(desk.stores("metre"));
    desk.send("forget", json!({"url": KELP}));
    assert!(!desk.stores("metre") && !desk.stores("shore.example") && !desk.stores("Giant"));
    assert!(desk.log()[1]["outcome"]["text"].as_str().unwrap().contains("flour daily"));
    assert_eq!(desk.log().len(), 5);
}

#[test]
fn messages_are_kept_for_as_long_as_the_setting_says() {
    let desk = Desk::new();
    desk.ask("older kelp question");
    desk.rig.advance(8 * DAY);
    desk.ask("newer kelp question");
    for (keep, older_is_kept) in [("untilCleared", true), ("month", true), ("week", false)] {
        desk.adopt(json!({"keepLog": keep}));
        desk.send("pruneChatLog", json!({}));
        assert_eq!((desk.stores("older"), desk.stores("newer")), (older_is_kept, true), "{keep}");
    }
}

#[test]
fn each_project_has_its_own_log_which_moves_or_goes_with_it() {
    let desk = Desk::new();
    for (name, move_to) in [("moved", json!(0)), ("dropped", Value::Null)] {
        let id = desk.send("createProject", json!({"name": name}))["id"].take();
        let before = desk.log().len();
        let reply = desk.send("ask", json!({"question": format!("kelp {name}"), "project": id}));
        assert_eq!((&reply["refused"], desk.log().len()), (&json!(true), before));
        desk.send("deleteProject", json!({"id": id, "moveTo": move_to}));
    }
    assert_eq!(texts(&json!(desk.log()), "question"), ["kelp moved"]);
    assert!(!desk.stores("dropped"));
}

#[test]
fn a_backup_merges_once_and_brings_no_text_of_a_missing_item() {
    let desk = Desk::new();
    let (kelp, starter) = (desk.ask(ABOUT_KELP), desk.ask("Feed sourdough starter flour?"));
    assert_ne!(kelp["answer"], starter["answer"]);
    let mut saved = block_on(desk.engine.assistant.saved_exchanges(0)).unwrap();
    saved[1].sources[0].open_url = "https://elsewhere.example/".into();

    let other = Desk::new();
    other.send("forget", json!({"url": KELP}));
    let merge = || block_on(other.engine.assistant.merge_exchanges(0, saved.clone())).unwrap();
    assert_eq!([merge(), merge()], [2, 0]);
    let outcome = &other.log()[1]["outcome"];
    assert_eq!(
        [&outcome["text"], &outcome["sources"][0]["openUrl"]],
        [&starter["answer"], &json!(STARTER)]
    );
    assert!(!other.stores("metre"));
}
